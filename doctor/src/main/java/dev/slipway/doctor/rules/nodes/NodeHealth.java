package dev.slipway.doctor.rules.nodes;

import dev.slipway.core.json.Json;
import dev.slipway.core.text.Prose;
import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.graph.Cause;
import dev.slipway.doctor.graph.Notes;
import dev.slipway.doctor.graph.Rule;
import dev.slipway.doctor.graph.Symptom;
import dev.slipway.doctor.view.Cluster;
import dev.slipway.doctor.view.Node;
import dev.slipway.doctor.view.Times;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;

/** Nodes that are not Ready, are cordoned, or do not exist. Evidence from hosts says more. */
final class NodeHealth implements Rule {
  private static final List<String> LEAVING =
      List.of("ToBeDeletedByClusterAutoscaler", "karpenter.sh/disrupted");
  private static final Ref ALL_NODES = Components.named("nodes");

  @Override
  public void examine(Cluster cluster, Notes notes) {
    List<Node> nodes = Node.all(cluster);

    boolean allSilent = nodes.size() > 1 && nodes.stream().allMatch(Node::silent);
    if (allSilent) {
      notes.cause(allSilent(cluster, nodes));
    }
    for (Node node : nodes) {
      if (node.object().terminating() || LEAVING.stream().anyMatch(node::hasTaint)) {
        continue;
      }
      if (Json.isTrue(node.object().spec().path("unschedulable"))) {
        notes.cause(cordoned(node));
      }
      if (!node.ready() && node.object().status().has("conditions")) {
        notes.symptom(symptom(cluster, node));
      }
      if (node.silent() && !allSilent) {
        notes.cause(silent(cluster, node));
      } else if (node.lacksRuntime() && !node.isJoining(cluster)) {
        notes.cause(runtimeDown(node));
      }
    }
  }

  private static Symptom symptom(Cluster cluster, Node node) {
    return node.silent()
        ? Symptom.acute(node.ref(), "is NotReady, with no word from its kubelet")
        : Symptom.waiting(
            node.ref(),
            cluster.since(node.changed()),
            "is NotReady: " + Prose.quote(node.complaint()));
  }

  private static Duration silence(Cluster cluster, Node node) {
    return cluster.since(
        cluster
            .get(Ref.of(Kinds.LEASE, "kube-node-lease", node.name()))
            .flatMap(lease -> Times.of(lease.spec().path("renewTime")))
            .orElseGet(node::changed));
  }

  private static Cause silent(Cluster cluster, Node node) {
    return Cause.of(
            "kubelet-silent",
            node.ref(),
            "The kubelet of node %s stopped reporting %s ago, so the node is NotReady and its pods count as lost. The machine is off or cut off from the API server, or its kubelet is stopped or locked out."
                .formatted(node.name(), Prose.span(silence(cluster, node))),
            "On %s, run `systemctl status kubelet` and `journalctl -u kubelet`; `slipway doctor -f FILE` reads the hosts for you. If the machine is gone for good: `kubectl delete %s`."
                .formatted(node.name(), node.ref().arguments()))
        .explains(node.ref())
        .lastResort()
        .passing();
  }

  private static Cause allSilent(Cluster cluster, List<Node> nodes) {
    Duration latest =
        nodes.stream()
            .map(node -> silence(cluster, node))
            .min(Comparator.naturalOrder())
            .orElseThrow();
    return Cause.of(
            "all-nodes-silent",
            ALL_NODES,
            "The kubelets of all %s have stopped reporting, the last one %s ago, although the API server answers. That points to what they share: the control plane endpoint with its load balancer and DNS name, the network, or expired certificates."
                .formatted(Prose.count(nodes.size(), "node"), Prose.span(latest)),
            "On any node, read `journalctl -u kubelet` and try the server in /etc/kubernetes/kubelet.conf; `slipway doctor -f FILE` reads the hosts for you.")
        .explains(nodes.stream().map(Node::ref).toList())
        .lastResort()
        .passing();
  }

  private static Cause runtimeDown(Node node) {
    return Cause.of(
            "runtime-down",
            node.ref(),
            "The container runtime of node %s (%s) is down or hangs, so the node is NotReady and can start no pod. Its kubelet says %s."
                .formatted(
                    node.name(),
                    Json.text(node.object().status().at("/nodeInfo/containerRuntimeVersion")),
                    Prose.quote(node.complaint())),
            "On %s, read the runtime's journal and restart it, as with `journalctl -u containerd` and `systemctl restart containerd`."
                .formatted(node.name()))
        .explains(node.ref())
        .lastResort()
        .passing();
  }

  private static Cause cordoned(Node node) {
    return Cause.of(
            "node-cordoned",
            node.ref(),
            "Node %s is cordoned (spec.unschedulable), so it gets no new pods."
                .formatted(node.name()),
            "When its maintenance is over: `kubectl uncordon %s`."
                .formatted(Prose.shell(node.name())))
        .info()
        .always()
        .passing();
  }
}
