package dev.slipway.doctor.rules.scheduling;

import dev.slipway.core.json.Json;
import dev.slipway.core.text.Prose;
import dev.slipway.core.text.Spelling;
import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.fit.Fit;
import dev.slipway.doctor.fit.Obstacle;
import dev.slipway.doctor.graph.Cause;
import dev.slipway.doctor.graph.Notes;
import dev.slipway.doctor.graph.Rule;
import dev.slipway.doctor.view.Cluster;
import dev.slipway.doctor.view.Pod;
import dev.slipway.doctor.view.Workload;
import dev.slipway.kube.object.Condition;
import dev.slipway.kube.object.KubeObject;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Pods that have a node's name, but whose node does not exist or has refused them. */
final class Pinned implements Rule {
  private static final Set<String> REFUSALS =
      Set.of(
          "NodeAffinity",
          "NodePorts",
          "NodeName",
          "TaintToleration",
          "PodOSNotSupported",
          "UnexpectedAdmissionError",
          "TopologyAffinityError");

  @Override
  public void examine(Cluster cluster, Notes notes) {
    for (Pod pod : cluster.pods().ailing()) {
      String reason = Json.text(pod.object().status().path("reason"));
      if (pod.finished() && (reason.startsWith("OutOf") || REFUSALS.contains(reason))) {
        notes.cause(refused(cluster, pod, reason).explains(pod.ref()));
      } else if (!pod.node().isEmpty()
          && pod.phase().equals("Pending")
          && isPinned(cluster, pod)
          && cluster.lacks(Ref.of(Kinds.NODE, pod.node()))) {
        notes.cause(
            missing(cluster, cluster.topOwner(pod.object()), pod.node()).explains(pod.ref()));
      }
    }
    // Such pods are deleted within a minute, so there may be none to see.
    for (Workload workload : cluster.workloads()) {
      String node = Json.text(workload.podSpec().path("nodeName"));
      if (!node.isEmpty() && cluster.lacks(Ref.of(Kinds.NODE, node))) {
        notes.cause(missing(cluster, workload.ref(), node).explains(workload.ref()));
      }
    }
  }

  /** Whether the user chose the node: a scheduler leaves a condition. */
  private static boolean isPinned(Cluster cluster, Pod pod) {
    return cluster
        .get(cluster.topOwner(pod.object()))
        .filter(it -> !Ref.of(it).is(Kinds.POD))
        .map(it -> new Workload(it).podSpec().has("nodeName"))
        .orElseGet(() -> Condition.find(pod.object(), "PodScheduled").isEmpty());
  }

  private static Cause missing(Cluster cluster, Ref owner, String node) {
    List<String> nodes = cluster.all(Kinds.NODE).stream().map(KubeObject::name).toList();
    return Cause.of(
        "node-missing",
        owner,
        "%s sets nodeName %s, but that node does not exist, so no kubelet starts its pods. The nodes are %s."
            .formatted(owner, node, Prose.list(nodes)),
        "Remove nodeName from %s, or set it to %s."
            .formatted(owner, Spelling.nearest(node, nodes).orElse("one of those")));
  }

  private static Cause refused(Cluster cluster, Pod pod, String reason) {
    Ref owner = cluster.topOwner(pod.object());
    String why =
        cluster.get(Ref.of(Kinds.NODE, pod.node())).stream()
            .flatMap(
                node ->
                    new Fit(
                            List.of(node),
                            cluster.pods().on(pod.node()).stream().map(Pod::object).toList(),
                            _ -> Optional.empty())
                        .judge(pod.object()).at(pod.node()).stream())
            // A kubelet heeds neither cordons nor NoSchedule taints.
            .filter(
                it ->
                    !(it instanceof Obstacle.Cordoned)
                        && (!(it instanceof Obstacle.Tainted) || reason.equals("TaintToleration")))
            .findFirst()
            .map(it -> "the node " + it.text())
            .orElseGet(() -> Prose.quote(Json.text(pod.object().status().path("message"))));
    String refusal =
        "The kubelet of %s rejects %s (%s): %s.".formatted(pod.node(), owner, reason, why);
    return isPinned(cluster, pod)
        ? Cause.of(
            "kubelet-refused",
            owner,
            refusal + " Its nodeName bypasses the scheduler, which would have seen that.",
            "Remove nodeName from %s, or change what it asks for so that it suits %s."
                .formatted(owner, pod.node()))
        : Cause.of(
                "kubelet-refused",
                owner,
                refusal + " The node changed after the pod was scheduled.",
                "Remove it with `kubectl delete %s`, and let a new one be scheduled."
                    .formatted(pod.ref().arguments()))
            .lastResort()
            .passing();
  }
}
