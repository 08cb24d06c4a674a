package dev.slipway.fleet.claim;

import dev.slipway.fleet.api.policy.PropagationPolicy;
import dev.slipway.fleet.api.policy.ResourceSelector;

/**
 * A policy's hold on a template.
 *
 * @param selector the policy's closest selector, in whose version the template is read
 */
public record Claim(PropagationPolicy policy, ResourceSelector selector) {}
