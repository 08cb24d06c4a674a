package dev.slipway.components.stack;

import dev.slipway.core.finding.Position;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Something that is switched on and off as a whole.
 *
 * @param name a DNS label
 * @param needs the components that must be healthy first, and that stay as long as it does
 * @param units installed in this order
 * @param statusKeys its keys in a ClusterConfiguration's status
 * @param position where a file asks for it
 */
public record Component(
    String name,
    List<String> needs,
    List<Unit> units,
    List<String> statusKeys,
    @Nullable Position position) {}
