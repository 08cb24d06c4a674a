package dev.slipway.fleetfile.hub;

import dev.slipway.fleet.api.FleetResources;
import dev.slipway.fleet.api.Marks;
import dev.slipway.fleet.api.work.Binding;
import dev.slipway.fleet.dispatch.Errand;
import dev.slipway.fleet.rehearsal.Fate;
import dev.slipway.fleet.rehearsal.Rehearsal;
import dev.slipway.fleet.rehearsal.Snapshot;
import dev.slipway.fleet.template.Content;
import dev.slipway.fleet.template.Ref;
import dev.slipway.fleetfile.plan.Standing;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.client.Query;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Tells whether the hub has caught up. Nothing in a binding says that it has heeded a new policy,
 * override or member, so the hub's own binder is rehearsed.
 */
final class Forecast {
  private Forecast() {}

  /** A settled object that the hub is yet to move or change, if there is one. */
  static Optional<Ref> pending(
      KubeClient hub, Map<Ref, Standing.Settled> settled, Map<Ref, Binding> bindings)
      throws InterruptedException {
    Set<String> sent = new HashSet<>();
    hub.list(
        FleetResources.WORKS,
        Query.ALL,
        work ->
            sent.add(work.namespace() + Content.digest(work.spec().at("/workload/manifests/0"))));
    try (Rehearsal rehearsal = Rehearsal.of(new Snapshot(hub), List.of())) {
      for (Map.Entry<Ref, Fate> entry : rehearsal.fates().entrySet()) {
        Standing.Settled standing = settled.get(entry.getKey());
        Binding stored = bindings.get(entry.getKey());
        if (standing != null
            && (stored == null || differs(entry.getValue(), stored, standing.clusters(), sent))) {
          return Optional.of(entry.getKey());
        }
      }
    }
    return Optional.empty();
  }

  private static boolean differs(Fate fate, Binding stored, List<String> clusters, Set<String> sent)
      throws InterruptedException {
    if (!fate.clusters().equals(Fate.clustersOf(stored.spec()))) {
      return true;
    }
    for (String cluster : clusters) {
      if (fate.errandFor(cluster) instanceof Errand.Run run
          && !sent.contains(
              Marks.executionNamespace(cluster) + Content.digest(run.manifest().json()))) {
        return true;
      }
    }
    return false;
  }
}
