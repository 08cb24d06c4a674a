package dev.slipway.doctor.rules.admission;

import dev.slipway.core.json.Json;
import dev.slipway.core.text.Prose;
import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.graph.Cause;
import dev.slipway.doctor.view.Cluster;
import dev.slipway.doctor.view.Pod;
import dev.slipway.kube.object.Selector;
import java.util.List;
import java.util.stream.Stream;

/** Reads how a call failed, when nothing is amiss in the way it is registered. */
final class CalloutFailures {
  private CalloutFailures() {}

  static Cause explain(Cluster cluster, Callout callout, List<Pod> pods) {
    String failure = callout.failure();
    if (failure.contains("HTTP response to HTTPS client")
        || failure.contains("does not look like a TLS handshake")) {
      return callout.cause(
          "callout-not-tls",
          ", which answers in plain HTTP where the API server only speaks HTTPS",
          "Serve TLS there, or point the Service's targetPort at the port that does.");
    }
    String hint = "";
    String fix = "Read the server's log, and check that the control plane can reach it.";
    if (failure.contains("connection refused")) {
      hint =
          pods.isEmpty()
              ? ", where nothing listens"
              : targetPort(cluster, callout, pods.getFirst());
      fix = "Make the address and port that are called match those that the server listens on.";
    } else if (Stream.of(
            "deadline exceeded",
            "timeout awaiting",
            "i/o timeout",
            "Timeout exceeded",
            "handshake timeout")
        .anyMatch(failure::contains)) {
      List<Ref> policies = pods.stream().limit(1).flatMap(pod -> isolating(cluster, pod)).toList();
      hint =
          ", which times out"
              + (policies.isEmpty()
                  ? ""
                  : " while " + Prose.list(policies) + " restricts ingress to its pods");
      fix =
          "Let the control plane's addresses reach the server's port through NetworkPolicies and firewalls, or raise timeoutSeconds if it is only slow.";
    }
    // The reason is at the end, behind a long URL.
    String reason =
        failure.substring(failure.lastIndexOf("\": ") < 0 ? 0 : failure.lastIndexOf("\": ") + 3);
    return callout
        .cause(
            "callout-failing",
            "%s, and the call fails with %s".formatted(hint, Prose.quote(reason)),
            fix)
        .passing()
        .lastResort();
  }

  private static String targetPort(Cluster cluster, Callout callout, Pod pod) {
    List<Long> declared =
        pod.containers().stream()
            .flatMap(it -> Json.items(it.spec().path("ports")))
            .map(port -> Json.number(port.path("containerPort")))
            .toList();
    return cluster.get(callout.service()).stream()
        .flatMap(service -> Json.items(service.spec().path("ports")))
        .filter(port -> Json.number(port.path("port")) == callout.port())
        .map(port -> Json.number(port.path("targetPort")))
        .filter(target -> target != 0 && !declared.isEmpty() && !declared.contains(target))
        .findFirst()
        .map(
            target ->
                ", whose targetPort is %s while its pods declare port %s"
                    .formatted(target, Prose.list(declared)))
        .orElse("");
  }

  private static Stream<Ref> isolating(Cluster cluster, Pod pod) {
    return cluster.in(Kinds.NETWORK_POLICY, pod.namespace()).stream()
        .filter(policy -> Json.strings(policy.spec().path("policyTypes")).contains("Ingress"))
        .filter(policy -> Selector.of(policy.spec().path("podSelector")).matches(pod.object()))
        .map(Ref::of);
  }
}
