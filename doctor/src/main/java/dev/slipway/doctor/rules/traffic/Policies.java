package dev.slipway.doctor.rules.traffic;

import dev.slipway.core.json.Json;
import dev.slipway.core.text.Prose;
import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.graph.Cause;
import dev.slipway.doctor.view.Cluster;
import dev.slipway.doctor.view.Pod;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Selector;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Works out whether NetworkPolicies forbid a call, as their specification has it. */
final class Policies {
  private static final int DNS_PORT = 53;

  private enum Direction {
    EGRESS("Egress", "egress", "to"),
    INGRESS("Ingress", "ingress", "from");

    private final String type;
    private final String rules;
    private final String peers;

    Direction(String type, String rules, String peers) {
      this.type = type;
      this.rules = rules;
      this.peers = peers;
    }
  }

  /** Policies see the pod's port, after a Service has translated it. */
  private record Flow(Pod from, Pod to, int port, String protocol) {
    Pod subject(Direction direction) {
      return direction == Direction.EGRESS ? from : to;
    }

    Pod peer(Direction direction) {
      return direction == Direction.EGRESS ? to : from;
    }
  }

  private final Cluster cluster;
  private final Directory directory;

  Policies(Cluster cluster) {
    this.cluster = cluster;
    directory = Directory.of(cluster);
  }

  Optional<Cause> checkLookup(FailedCall call) {
    if (call.address().isIp() || call.address().isLoopback() || !call.failure().allowsBadLookup()) {
      return Optional.empty();
    }
    return directory.dns().stream()
        .flatMap(dns -> directory.behind(dns).stream())
        .findFirst()
        .flatMap(
            server ->
                blocked(
                    new Flow(call.pod(), server, DNS_PORT, "UDP"),
                    "%s and cannot look that name up in DNS".formatted(call.sentence())));
  }

  Optional<Cause> checkRoute(FailedCall call) {
    if (!call.failure().allowsBadRoute()) {
      return Optional.empty();
    }
    return call.service()
        .flatMap(service -> flow(call, service))
        .flatMap(flow -> blocked(flow, call.sentence() + " in vain"));
  }

  private Optional<Flow> flow(FailedCall call, KubeObject service) {
    return directory.behind(service).stream()
        .filter(pod -> pod.ready() && !pod.ref().equals(call.pod().ref()))
        .findFirst()
        .flatMap(
            pod ->
                ServicePort.dialledBy(call, service)
                    .flatMap(
                        port ->
                            port.on(pod)
                                .map(
                                    number -> new Flow(call.pod(), pod, number, port.protocol()))));
  }

  private Optional<Cause> blocked(Flow flow, String harm) {
    if (Stream.of(flow.from(), flow.to())
        .anyMatch(pod -> Json.isTrue(pod.spec().path("hostNetwork")))) {
      return Optional.empty();
    }
    for (Direction direction : Direction.values()) {
      Pod subject = flow.subject(direction);
      List<KubeObject> isolating =
          cluster.in(Kinds.NETWORK_POLICY, subject.namespace()).stream()
              .filter(policy -> governs(policy, direction))
              .filter(
                  policy ->
                      Selector.of(policy.spec().path("podSelector")).matches(subject.object()))
              .toList();
      List<JsonNode> rules =
          isolating.stream()
              .flatMap(policy -> Json.items(policy.spec().path(direction.rules)))
              .toList();
      if (!isolating.isEmpty()
          && rules.stream()
              .noneMatch(rule -> admitsPeer(rule, flow, direction) && admitsPort(rule, flow))) {
        return Optional.of(cause(flow, direction, isolating, rules, harm));
      }
    }
    return Optional.empty();
  }

  private static boolean governs(KubeObject policy, Direction direction) {
    List<String> types = Json.strings(policy.spec().path("policyTypes"));
    return types.isEmpty()
        ? direction == Direction.INGRESS || !policy.spec().path("egress").isEmpty()
        : types.contains(direction.type);
  }

  private boolean admitsPeer(JsonNode rule, Flow flow, Direction direction) {
    JsonNode peers = rule.path(direction.peers);
    return peers.isEmpty()
        || Json.items(peers)
            .anyMatch(
                peer -> matches(peer, flow.peer(direction), flow.subject(direction).namespace()));
  }

  private boolean matches(JsonNode peer, Pod pod, String home) {
    if (peer.has("ipBlock")) {
      String ip = Directory.ipOf(pod);
      return Ranges.contains(Json.text(peer.at("/ipBlock/cidr")), ip)
          && Json.strings(peer.at("/ipBlock/except")).stream()
              .noneMatch(range -> Ranges.contains(range, ip));
    }
    // A namespace that could not be read may have any labels.
    boolean inNamespace =
        peer.has("namespaceSelector")
            ? cluster
                .get(Ref.of(Kinds.NAMESPACE, pod.namespace()))
                .map(Selector.of(peer.path("namespaceSelector"))::matches)
                .orElse(true)
            : pod.namespace().equals(home);
    return inNamespace && Selector.of(peer.path("podSelector")).matches(pod.object());
  }

  private static boolean admitsPort(JsonNode rule, Flow flow) {
    return rule.path("ports").isEmpty()
        || Json.items(rule.path("ports"))
            .filter(port -> ServicePort.protocolOf(port).equals(flow.protocol()))
            .anyMatch(port -> covers(port, flow));
  }

  private static boolean covers(JsonNode entry, Flow flow) {
    JsonNode port = entry.path("port");
    if (port.isNumber()) {
      long first = Json.number(port);
      return flow.port() >= first
          && flow.port() <= Math.max(first, Json.number(entry.path("endPort")));
    }
    return port.isMissingNode()
        || new ServicePort("", 0, Json.text(port), flow.protocol())
            .on(flow.to())
            .equals(Optional.of(flow.port()));
  }

  private Cause cause(
      Flow flow,
      Direction direction,
      List<KubeObject> isolating,
      List<JsonNode> rules,
      String harm) {
    Ref ref =
        Ref.of(
            isolating.stream()
                .max(Comparator.comparingInt(it -> it.spec().path(direction.rules).size()))
                .orElseThrow());
    Pod peer = flow.peer(direction);
    List<String> allowed = rules.stream().map(rule -> describe(rule, direction)).toList();
    return Cause.of(
            "network-policy-blocks",
            ref,
            "%s: NetworkPolicy %s isolates the pods of %s for %s, and no rule allows traffic %s %s (labels %s) on %s port %s. %s"
                .formatted(
                    harm,
                    Prose.list(isolating.stream().map(KubeObject::key).toList()),
                    cluster.topOwner(flow.subject(direction).object()),
                    direction.rules,
                    direction.peers,
                    cluster.topOwner(peer.object()),
                    Selector.ofLabels(peer.object().metadata().path("labels")),
                    flow.protocol(),
                    flow.port(),
                    allowed.isEmpty()
                        ? "All of it is denied."
                        : "It is blocked, as only this is allowed: " + Prose.list(allowed) + "."),
            "Add an %s rule %s those pods in namespace %s for port %s%s, with `kubectl edit %s`."
                .formatted(
                    direction.rules,
                    direction.peers,
                    peer.namespace(),
                    flow.port(),
                    flow.port() == DNS_PORT ? " over UDP and TCP" : "",
                    ref.arguments()))
        .about(direction + " " + flow.port());
  }

  private static String describe(JsonNode rule, Direction direction) {
    List<String> peers = Json.items(rule.path(direction.peers)).map(Policies::describe).toList();
    List<String> ports =
        Json.items(rule.path("ports"))
            .map(it -> (ServicePort.protocolOf(it) + " " + it.path("port")).strip())
            .toList();
    return "%s %s on %s"
        .formatted(
            direction.peers,
            peers.isEmpty() ? "anywhere" : String.join(" or ", peers),
            ports.isEmpty() ? "any port" : String.join(", ", ports));
  }

  private static String describe(JsonNode peer) {
    if (peer.has("ipBlock")) {
      return Json.text(peer.at("/ipBlock/cidr"));
    }
    return "pods [%s] in %s"
        .formatted(
            Selector.of(peer.path("podSelector")),
            peer.has("namespaceSelector")
                ? "namespaces [" + Selector.of(peer.path("namespaceSelector")) + "]"
                : "the same namespace");
  }
}
