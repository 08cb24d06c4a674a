package dev.slipway.doctor.rules.lifecycle;

import dev.slipway.core.text.Prose;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.view.Cluster;
import dev.slipway.doctor.view.Times;
import dev.slipway.kube.object.KubeObject;
import java.time.Duration;
import java.util.List;

/** An object whose deletion should have ended a while ago. */
record Deleted(KubeObject object, Duration overdue) {
  /** A controller that is at work has acted by then. */
  static final Duration REACTION = Duration.ofSeconds(15);

  private record All(List<Deleted> objects) {}

  static List<Deleted> all(Cluster cluster) {
    return cluster
        .derived(
            All.class,
            _ ->
                new All(
                    cluster.everything().stream()
                        .filter(KubeObject::terminating)
                        .map(object -> new Deleted(object, overdue(cluster, object)))
                        .filter(it -> it.overdue().compareTo(REACTION) >= 0)
                        .toList()))
        .objects();
  }

  /** Negative during a grace period, since the timestamp is its end. */
  static Duration overdue(Cluster cluster, KubeObject object) {
    return cluster.since(
        Times.of(object.metadata().path("deletionTimestamp")).orElse(cluster.now()));
  }

  Ref ref() {
    return Ref.of(object);
  }

  String stuck() {
    return "%s has been stuck Terminating for %s".formatted(ref(), Prose.span(overdue));
  }
}
