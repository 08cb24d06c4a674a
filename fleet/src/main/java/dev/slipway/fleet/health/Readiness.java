package dev.slipway.fleet.health;

import dev.slipway.fleet.api.cluster.Cluster;
import dev.slipway.fleet.member.Agents;
import dev.slipway.fleet.member.Members;
import dev.slipway.kube.object.Condition;

/** The Ready conditions, under Karmada's reasons. */
final class Readiness {
  static final String TYPE = "Ready";

  static final Condition READY =
      Condition.of(TYPE, true, "ClusterReady", "The cluster is healthy and takes workloads.");

  private Readiness() {}

  /** For a cluster of which nothing is known yet. */
  static Condition unseen(Cluster cluster) {
    String ofAgent =
        Agents.keyOf(cluster.object()).isEmpty()
            ? "No agent has registered as this cluster. `slipway fleet token create --cluster-name %s --print-register-command` shows how."
                .formatted(cluster.name())
            : "Its agent has not reported yet. It is starting, or cannot reach the hub: `slipway doctor` with the member's kubeconfig says which.";
    return Condition.of(
        TYPE,
        false,
        Members.UNSEEN,
        cluster.pulls() ? ofAgent : "The hub is taking its first look at the cluster.");
  }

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
