package dev.slipway.fleet.failover;

import dev.slipway.fleet.api.work.Target;
import dev.slipway.fleet.binding.Moves;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Compares two placements of one workload. */
public final class Shares {
  private Shares() {}

  public static int of(List<Target> targets, String cluster) {
    return targets.stream()
        .filter(target -> target.name().equals(cluster))
        .mapToInt(Target::replicas)
        .sum();
  }

  /** The clusters that are new, or get more. */
  public static List<String> gaining(List<Target> before, List<Target> after) {
    return after.stream()
        .filter(
            target ->
                !names(before).contains(target.name())
                    || target.replicas() > of(before, target.name()))
        .map(Target::name)
        .toList();
  }

  public static List<String> names(List<Target> targets) {
    return targets.stream().map(Target::name).toList();
  }

  /** For a move that is in no hurry. Null if no share shrinks in favour of another. */
  public static Moves.@Nullable Handover handover(List<Target> before, List<Target> after) {
    List<Target> from =
        before.stream()
            .filter(
                target ->
                    names(after).contains(target.name())
                        && of(after, target.name()) < target.replicas())
            .toList();
    List<String> to = gaining(before, after);
    return from.isEmpty() || to.isEmpty() ? null : new Moves.Handover(from, to);
  }
}
