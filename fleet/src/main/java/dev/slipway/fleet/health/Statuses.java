package dev.slipway.fleet.health;

import dev.slipway.fleet.api.cluster.Cluster;
import dev.slipway.fleet.api.cluster.ClusterStatus;
import dev.slipway.kube.object.Condition;
import java.time.Instant;
import java.util.List;

/** The status that a cluster should have. It equals the stored one when there is no news. */
final class Statuses {
  private Statuses() {}

  static ClusterStatus ready(Cluster cluster, Survey.Facts facts, Instant now) {
    ClusterStatus stored = cluster.status();
    return new ClusterStatus(
        facts.apis().kubernetesVersion(),
        facts.apis().enablements(stored.apiEnablements()),
        Condition.merge(
            stored.conditions(), List.of(Readiness.READY, facts.apis().completeness()), now),
        facts.capacity().nodes(),
        facts.capacity().summary(cluster.spec().resourceModels()),
        stored.remedyActions());
  }

  /** The last known facts stay. */
  static ClusterStatus notReady(ClusterStatus stored, Condition ready, Instant now) {
    return new ClusterStatus(
        stored.kubernetesVersion(),
        stored.apiEnablements(),
        Condition.merge(stored.conditions(), List.of(ready), now),
        stored.nodeSummary(),
        stored.resourceSummary(),
        stored.remedyActions());
  }
}
