package dev.slipway.fleet.binding;

import dev.slipway.fleet.api.work.Binding;
import dev.slipway.fleet.api.work.EvictionTask;
import dev.slipway.fleet.api.work.Target;
import java.util.List;
import java.util.Optional;

/** In a move, one side waits for the other. */
final class Turns {
  private Turns() {}

  /** Why the cluster may not get the binding's current manifest yet. */
  static Optional<String> awaitedBy(String cluster, Binding binding) {
    for (EvictionTask task : binding.spec().gracefulEvictionTasks()) {
      if (Cause.deletesFirst(task, binding.spec())
          && !task.clustersBeforeFailover().contains(cluster)) {
        return Optional.of(
            "The policy's purgeMode is Directly, so this waits until the copy on %s is gone, or that cluster is unjoined."
                .formatted(task.fromCluster()));
      }
    }
    return Optional.empty();
  }

  /** The shares to run now, of which those that a handover shrinks are still whole. */
  static List<Target> shares(Binding binding) {
    Moves.Handover handover = Moves.of(binding).handover();
    List<Target> kept = handover == null ? List.of() : handover.from();
    return binding.spec().clusters().stream()
        .map(
            target ->
                kept.stream()
                    .filter(old -> old.name().equals(target.name()))
                    .findFirst()
                    .orElse(target))
        .toList();
  }
}
