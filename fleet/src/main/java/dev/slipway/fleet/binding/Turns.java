package dev.slipway.fleet.binding;

import dev.slipway.core.text.Prose;
import dev.slipway.fleet.api.work.Binding;
import dev.slipway.fleet.api.work.EvictionTask;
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
    return Optional.ofNullable(Moves.of(binding).handover())
        .filter(handover -> handover.from().contains(cluster))
        .map(
            handover ->
                "This share shrinks once the workload is healthy on %s."
                    .formatted(Prose.list(handover.to())));
  }
}
