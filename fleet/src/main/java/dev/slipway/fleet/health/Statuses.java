package dev.slipway.fleet.health;

import dev.slipway.fleet.api.cluster.ClusterStatus;
import dev.slipway.kube.object.Condition;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/** The status that a cluster should have. It equals the stored one when there is no news. */
final class Statuses {
  private Statuses() {}

  /** Times come from the hub's clock alone, whoever has gathered the facts. */
  static ClusterStatus ready(
      ClusterStatus stored, ClusterStatus facts, String access, Instant now) {
    List<Condition> conditions =
        Stream.concat(
                Stream.of(Readiness.READY),
                Condition.find(facts.conditions(), Apis.COMPLETE).stream())
            .toList();
    return new ClusterStatus(
        facts.kubernetesVersion(),
        facts.apiEnablements(),
        Condition.merge(stored.conditions(), conditions, now),
        facts.nodeSummary(),
        facts.resourceSummary(),
        stored.remedyActions(),
        access);
  }

  /** The last known facts stay. */
  static ClusterStatus notReady(ClusterStatus stored, Condition ready, Instant now) {
    return new ClusterStatus(
        stored.kubernetesVersion(),
        stored.apiEnablements(),
        Condition.merge(stored.conditions(), List.of(ready), now),
        stored.nodeSummary(),
        stored.resourceSummary(),
        stored.remedyActions(),
        stored.provedAccess());
  }
}
