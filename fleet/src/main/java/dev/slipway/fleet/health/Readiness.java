package dev.slipway.fleet.health;

import dev.slipway.kube.object.Condition;

/** The Ready conditions, under Karmada's reasons. */
final class Readiness {
  static final String TYPE = "Ready";

  static final Condition READY =
      Condition.of(TYPE, true, "ClusterReady", "The cluster is healthy and takes workloads.");

  private Readiness() {}

  static Condition unreachable(String message) {
    return Condition.of(TYPE, false, "ClusterNotReachable", message);
  }

  static Condition unhealthy(String message) {
    return Condition.of(TYPE, false, "ClusterNotReady", message);
  }

  static Condition unreadable(String message) {
    return Condition.of(TYPE, false, "StatusCollectionFailed", message);
  }
}
