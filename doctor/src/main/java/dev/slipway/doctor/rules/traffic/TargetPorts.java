package dev.slipway.doctor.rules.traffic;

import dev.slipway.core.json.Json;
import dev.slipway.core.text.Prose;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.graph.Cause;
import dev.slipway.doctor.view.Cluster;
import dev.slipway.doctor.view.Pod;
import dev.slipway.kube.object.KubeObject;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Finds why a port of a Service does not lead to a program, although its pods are ready. */
final class TargetPorts {
  private final Cluster cluster;
  private final Map<Ref, List<Pod>> samples = new HashMap<>();

  TargetPorts(Cluster cluster) {
    this.cluster = cluster;
  }

  Optional<Cause> check(FailedCall call) {
    return call.service()
        .filter(_ -> call.failure().allowsBadRoute())
        .flatMap(
            service ->
                ServicePort.dialledBy(call, service)
                    .flatMap(port -> protocol(call, service, port).or(() -> fault(service, port))));
  }

  /** One ready pod of each workload behind the Service. */
  List<Pod> samples(KubeObject service) {
    return samples.computeIfAbsent(
        Ref.of(service),
        _ -> {
          Map<Ref, Pod> byWorkload = new TreeMap<>();
          Directory.of(cluster).behind(service).stream()
              .filter(Pod::ready)
              .forEach(pod -> byWorkload.putIfAbsent(cluster.topOwner(pod.object()), pod));
          return List.copyOf(byWorkload.values());
        });
  }

  Optional<Cause> fault(KubeObject service, ServicePort port) {
    List<Pod> pods = samples(service);
    if (pods.isEmpty()) {
      return Optional.empty();
    }
    if (Directory.isHeadless(service)) {
      return loopback(service, port, pods.getFirst());
    }
    if (port.targetsName() && pods.stream().allMatch(pod -> port.on(pod).isEmpty())) {
      return Optional.of(unnamed(service, port, pods.getFirst()));
    }
    List<Pod> deaf =
        pods.stream()
            .filter(pod -> port.on(pod).filter(Listeners.of(cluster, pod)::rulesOut).isPresent())
            .toList();
    if (deaf.size() == pods.size()) {
      return Optional.of(unheard(service, port, pods.getFirst()));
    }
    return loopback(service, port, pods.getFirst()).or(() -> foreign(service, port, deaf));
  }

  private Optional<Cause> protocol(FailedCall call, KubeObject service, ServicePort port) {
    boolean wantsTcp =
        call.address().scheme().matches("https?|tcp|grpc|redis|postgres.*|mysql|amqp")
            || call.line().toLowerCase(Locale.ROOT).contains("tcp")
            || samples(service).stream()
                .anyMatch(
                    pod ->
                        port.on(pod)
                            .filter(Listeners.of(cluster, pod).probed()::contains)
                            .isPresent());
    Ref ref = Ref.of(service);
    return port.protocol().equals("TCP") || !wantsTcp || Directory.isHeadless(service)
        ? Optional.empty()
        : Optional.of(
            Cause.of(
                "service-protocol-wrong",
                ref,
                "Port %s of %s has protocol %s, but %s over TCP, which is not forwarded."
                    .formatted(port, ref, port.protocol(), call.sentence()),
                "Set the port's protocol to TCP with `kubectl edit %s`."
                    .formatted(ref.arguments())));
  }

  private Cause unnamed(KubeObject service, ServicePort port, Pod pod) {
    Ref ref = Ref.of(service);
    List<String> ports =
        Listeners.declared(pod)
            .map(it -> (Json.text(it.path("name")) + " " + it.path("containerPort")).strip())
            .toList();
    return Cause.of(
            "target-port-name-missing",
            ref,
            "%s sends port %s to targetPort %s, but the pods of %s have no container port of that name (they declare %s), so the port has no endpoints.%s"
                .formatted(
                    ref,
                    port.port(),
                    port.target(),
                    cluster.topOwner(pod.object()),
                    Prose.list(ports),
                    Users.of(cluster, service)),
            retarget(service, port, Listeners.of(cluster, pod)))
        .about(port.toString());
  }

  private Cause unheard(KubeObject service, ServicePort port, Pod pod) {
    Ref ref = Ref.of(service);
    Listeners listeners = Listeners.of(cluster, pod);
    return Cause.of(
            "target-port-wrong",
            ref,
            "%s sends port %s to targetPort %s, but the pods of %s %s %s, so connections are refused although it has ready endpoints.%s"
                .formatted(
                    ref,
                    port.port(),
                    port.target()
                        + (port.targetsName()
                            ? " (containerPort " + port.on(pod).orElse(0) + ")"
                            : ""),
                    cluster.topOwner(pod.object()),
                    listeners.isSeen() ? "listen on" : "declare only containerPort",
                    Prose.list(listeners.ports()),
                    Users.of(cluster, service)),
            retarget(service, port, listeners))
        .about(port.toString());
  }

  private static String retarget(KubeObject service, ServicePort port, Listeners listeners) {
    String arguments = Ref.of(service).arguments();
    return listeners.ports().size() == 1
        ? "Run `kubectl patch %s --type=json -p '[{\"op\":\"add\",\"path\":\"/spec/ports/%s/targetPort\",\"value\":%s}]'`."
            .formatted(
                arguments, ServicePort.of(service).indexOf(port), listeners.ports().getFirst())
        : "Set targetPort to the port that the program listens on, with `kubectl edit %s`."
            .formatted(arguments);
  }

  private Optional<Cause> loopback(KubeObject service, ServicePort port, Pod pod) {
    Ref owner = cluster.topOwner(pod.object());
    return port.on(pod)
        .flatMap(Listeners.of(cluster, pod)::loopbackOnly)
        .map(
            socket ->
                Cause.of(
                    "listens-on-loopback",
                    owner,
                    "%s listens only on the loopback address %s (localhost), so connections that %s sends to the pod's IP are refused.%s"
                        .formatted(owner, socket, Ref.of(service), Users.of(cluster, service)),
                    "Make the program bind to 0.0.0.0:%s, with `kubectl edit %s`."
                        .formatted(socket.port(), owner.arguments())));
  }

  /** Pods that serve other ports, or that show no sign of serving at all while the others do. */
  private Optional<Cause> foreign(KubeObject service, ServicePort port, List<Pod> deaf) {
    Map<Boolean, List<Pod>> serving =
        samples(service).stream()
            .collect(Collectors.partitioningBy(pod -> !deaf.contains(pod) && maySpeak(pod, port)));
    Ref ref = Ref.of(service);
    return serving.getOrDefault(false, List.of()).stream()
        .filter(_ -> !serving.getOrDefault(true, List.of()).isEmpty())
        .findFirst()
        .map(
            pod ->
                Cause.of(
                    "service-selects-foreign-pods",
                    ref,
                    "The selector %s of %s is too broad: it also matches the pods of %s, which do not listen on targetPort %s, so a share of the connections is refused.%s"
                        .formatted(
                            Directory.selectorOf(service),
                            ref,
                            cluster.topOwner(pod.object()),
                            port.target(),
                            Users.of(cluster, service)),
                    "Add a label that only the right pods have to spec.selector, with `kubectl edit %s`."
                        .formatted(ref.arguments())));
  }

  private boolean maySpeak(Pod pod, ServicePort port) {
    Listeners listeners = Listeners.of(cluster, pod);
    // A pod without a named port is left out of the endpoints, and does no harm.
    return port.on(pod)
        .map(number -> !listeners.ports().isEmpty() || listeners.mentioned().contains(number))
        .orElse(true);
  }
}
