package dev.slipway.doctor.rules.nodes;

import dev.slipway.core.json.Json;
import dev.slipway.core.text.Prose;
import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.graph.Cause;
import dev.slipway.doctor.graph.Notes;
import dev.slipway.doctor.graph.Rule;
import dev.slipway.doctor.view.Cluster;
import dev.slipway.doctor.view.Event;
import dev.slipway.doctor.view.Node;
import dev.slipway.doctor.view.Pod;
import dev.slipway.doctor.view.Times;
import dev.slipway.kube.object.Condition;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Pods for which a node cannot set up the sandbox, that is their network and pause container. */
final class Sandboxes implements Rule {
  /** A plugin that has only just started turns the first pods away. */
  private static final Duration PATIENCE = Duration.ofSeconds(20);

  /** In its sentences, the first argument is the node and the second the pattern's first group. */
  private record Fault(String code, Pattern sign, String message, String fix) {
    Fault(String code, String sign, String message, String fix) {
      this(code, Pattern.compile(sign), message, fix);
    }
  }

  private static final List<Fault> FAULTS =
      List.of(
          new Fault(
              "pod-addresses-used-up",
              "(no IP addresses available|failed to assign an IP address|No more free affine blocks|range is full|no IPs available)",
              "The network plugin on node %1$s has no free IP address left for pods.",
              "Widen the pod range or subnet, or lower the kubelet's maxPods. If few pods run on %1$s, addresses have leaked: remove those of ended pods from /var/lib/cni/networks."),
          new Fault(
              "cni-program-missing",
              "failed to find plugin \"([^\"]{1,80}\" in path \\[[^]]{0,200}])",
              "The CNI configuration of node %1$s names a program that is not installed: \"%2$s.",
              "Install the CNI plugins into that folder on %1$s, or remove the stale file from /etc/cni/net.d."),
          new Fault(
              "cni-bridge-stale",
              "already has an IP address different from ([\\w.:/]{1,60})",
              "The pod bridge on node %1$s still has an address from an earlier pod range, and not %2$s.",
              "On %1$s, run `ip link delete cni0`. The plugin makes it anew."),
          new Fault(
              "sandbox-image-missing",
              "failed to get sandbox image \"([^\"]{1,300})\"",
              "The container runtime of node %1$s cannot pull its sandbox (pause) image %2$s, without which no pod starts.",
              "Name an image that %1$s can pull as the sandbox image in /etc/containerd/config.toml, and restart containerd."));

  @Override
  public void examine(Cluster cluster, Notes notes) {
    Map<String, List<Pod>> plugins = new HashMap<>();
    for (Pod pod : cluster.pods().ailing()) {
      Optional<Event> failure = failure(cluster, pod);
      if (failure.isEmpty()) {
        continue;
      }
      String words = failure.get().message();
      boolean network = words.contains("network for sandbox");
      if (network) {
        plugins
            .computeIfAbsent(pod.node(), node -> NetworkPlugin.podsOn(cluster, node))
            .forEach(plugin -> notes.link(pod.ref(), plugin.ref()));
      }
      boolean joining =
          network
              && cluster
                  .get(Ref.of(Kinds.NODE, pod.node()))
                  .filter(node -> new Node(node).isJoining(cluster))
                  .isPresent();
      if (!joining && cluster.since(Times.created(pod.object())).compareTo(PATIENCE) >= 0) {
        FAULTS.stream()
            .flatMap(fault -> cause(fault, pod.node(), words).stream())
            .findFirst()
            .or(() -> network ? Optional.of(pluginFails(pod.node(), words)) : Optional.empty())
            .ifPresent(
                cause ->
                    notes.cause(
                        cause
                            .explains(pod.ref())
                            .withEvidence(List.of(words))
                            .lastResort()
                            .passing()));
      }
    }
  }

  private static Optional<Event> failure(Cluster cluster, Pod pod) {
    boolean waits =
        !pod.node().isEmpty()
            && !pod.finished()
            && Json.text(pod.object().status().path("podIP")).isEmpty()
            && Condition.find(pod.object(), "PodReadyToStartContainers")
                .filter(Condition::holds)
                .isEmpty();
    return waits
        ? cluster.events(pod.ref()).stream()
            .filter(
                event ->
                    !event.reason().equals("Scheduled") && !event.reason().equals("SandboxChanged"))
            .findFirst()
            .filter(event -> event.reason().equals("FailedCreatePodSandBox"))
        : Optional.empty();
  }

  private static Optional<Cause> cause(Fault fault, String node, String words) {
    return fault
        .sign()
        .matcher(words)
        .results()
        .findFirst()
        .map(
            match ->
                Cause.of(
                    fault.code(),
                    Ref.of(Kinds.NODE, node),
                    fault.message().formatted(node, match.group(1)),
                    fault.fix().formatted(node)));
  }

  private static Cause pluginFails(String node, String words) {
    return Cause.of(
        "cni-fails",
        Ref.of(Kinds.NODE, node),
        "The network plugin (CNI) on node %s fails to give pods a network: %s."
            .formatted(
                node, Prose.quote(words.substring(Math.max(0, words.indexOf("plugin type"))))),
        "See that the first file in /etc/cni/net.d on %s belongs to the plugin in use, and restart that plugin there."
            .formatted(node));
  }
}
