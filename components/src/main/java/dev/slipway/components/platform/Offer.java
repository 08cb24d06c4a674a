package dev.slipway.components.platform;

import dev.slipway.components.engine.Proposal;
import dev.slipway.components.stack.Stack;
import dev.slipway.core.finding.Finding;
import java.util.List;
import java.util.Optional;

/**
 * What a {@link Demand} comes to on one cluster.
 *
 * @param findings of resolving and of preflight
 * @param proposal empty after an error in resolving, since a stack with gaps would remove things
 */
public record Offer(Stack stack, List<Finding> findings, Optional<Proposal> proposal) {}
