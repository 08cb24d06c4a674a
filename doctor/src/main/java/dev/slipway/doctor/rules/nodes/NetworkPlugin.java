package dev.slipway.doctor.rules.nodes;

import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.graph.Cause;
import dev.slipway.doctor.graph.Notes;
import dev.slipway.doctor.graph.Rule;
import dev.slipway.doctor.view.Cluster;
import dev.slipway.doctor.view.Node;
import dev.slipway.doctor.view.Pod;
import dev.slipway.kube.object.KubeObject;
import java.util.List;
import java.util.regex.Pattern;

/** Leads from a node without a pod network to the plugin that should give it one. */
final class NetworkPlugin implements Rule {
  private static final Pattern AGENT =
      Pattern.compile(
          "calico-node|canal|cilium(?!-envoy)|flannel|weave-net|kube-router|kube-ovn-cni|ovnkube-node|antrea-agent|aws-node(?!-term)|azure-cns|kindnet|anetd|^netd|multus");
  private static final Pattern OPERATOR =
      Pattern.compile("tigera-operator|cilium-operator|calico-typha|kube-ovn-controller");

  @Override
  public void examine(Cluster cluster, Notes notes) {
    List<Ref> agents = named(cluster.all(Kinds.DAEMON_SET), AGENT);
    List<Ref> operators = named(cluster.all(Kinds.DEPLOYMENT), OPERATOR);
    for (Node node : Node.all(cluster)) {
      if (!node.lacksNetwork()) {
        continue;
      }
      List<Pod> pods = podsOn(cluster, node.name());
      pods.forEach(pod -> notes.link(node.ref(), pod.ref()));
      operators.forEach(operator -> notes.link(node.ref(), operator));
      if (pods.isEmpty()) {
        agents.forEach(agent -> notes.link(node.ref(), agent));
      }
      if (!node.isJoining(cluster)) {
        notes.cause(cause(cluster, node, agents, pods).explains(node.ref()).lastResort().passing());
      }
    }
  }

  /** The plugin's pods on a node. */
  static List<Pod> podsOn(Cluster cluster, String node) {
    return cluster.pods().on(node).stream()
        .filter(
            pod ->
                cluster
                    .owner(pod.object())
                    .filter(
                        owner -> owner.is(Kinds.DAEMON_SET) && AGENT.matcher(owner.name()).find())
                    .isPresent())
        .toList();
  }

  private static List<Ref> named(List<KubeObject> objects, Pattern name) {
    return objects.stream()
        .filter(object -> name.matcher(object.name()).find())
        .map(Ref::of)
        .toList();
  }

  private static Cause cause(Cluster cluster, Node node, List<Ref> agents, List<Pod> pods) {
    if (agents.isEmpty()
        && cluster.knows(Kinds.DAEMON_SET, "")
        && Node.all(cluster).stream().noneMatch(Node::ready)) {
      return Cause.of(
          "network-plugin-missing",
          Components.named("network plugin"),
          "No network plugin (CNI) is set up: the nodes have no configuration in /etc/cni/net.d, and no DaemonSet of a known plugin exists. So they are NotReady, and only pods on the host's network can start.",
          "Install a network plugin, such as Calico, Cilium or Flannel, with the cluster's pod range.");
    }
    String lead =
        "The network plugin (CNI) is not ready on node %s, so the node is NotReady and its pods get no address."
            .formatted(node.name());
    Cause cause =
        pods.isEmpty() && !agents.isEmpty()
            ? Cause.of(
                "network-not-ready",
                node.ref(),
                lead + " %s has no pod there.".formatted(agents.getFirst()),
                "Make its nodeSelector and tolerations cover the node: `kubectl edit %s`."
                    .formatted(agents.getFirst().arguments()))
            : Cause.of(
                "network-not-ready",
                node.ref(),
                lead,
                "On %s, see that the plugin has written its file to /etc/cni/net.d and that the runtime reads that folder."
                    .formatted(node.name()));
    return cause.withEvidence(List.of(node.complaint()));
  }
}
