package dev.slipway.doctor.rules.traffic;

import dev.slipway.core.json.Json;
import dev.slipway.core.text.Prose;
import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.graph.Cause;
import dev.slipway.doctor.view.Cluster;
import dev.slipway.doctor.view.Container;
import dev.slipway.doctor.view.Pod;
import dev.slipway.doctor.view.Setting;
import dev.slipway.kube.object.KubeObject;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds clients that dial the wrong place, port or protocol. */
final class Dialling {
  private final Cluster cluster;
  private final Directory directory;

  Dialling(Cluster cluster) {
    this.cluster = cluster;
    directory = Directory.of(cluster);
  }

  Optional<Cause> check(FailedCall call) {
    if (call.failure() == Failure.SCHEME) {
      return call.service().flatMap(_ -> scheme(call));
    }
    if (!call.failure().allowsBadRoute()) {
      return Optional.empty();
    }
    return call.service()
        .map(service -> port(call, service))
        .orElseGet(() -> laterSibling(call).or(() -> place(call)));
  }

  private static Optional<Cause> scheme(FailedCall call) {
    if (!call.address().scheme().startsWith("http")) {
      return Optional.empty();
    }
    boolean secure = call.address().scheme().equals("https");
    return Optional.of(
        Cause.of(
            "wrong-scheme",
            call.client(),
            "%s, but that port speaks %s."
                .formatted(
                    call.sentence(),
                    secure ? "plain HTTP, not TLS (HTTPS)" : "TLS (HTTPS), not plain HTTP"),
            "Use the scheme %s:// in %s, or a port that speaks the other protocol."
                .formatted(secure ? "http" : "https", call.setting())));
  }

  private Optional<Cause> port(FailedCall call, KubeObject service) {
    int dialled = call.address().dialled();
    List<ServicePort> ports = ServicePort.of(service);
    if (dialled == 0 || ports.isEmpty() || service.spec().has("externalName")) {
      return Optional.empty();
    }
    if (Directory.isHeadless(service)) {
      return unmapped(call, service);
    }
    if (ports.stream().anyMatch(it -> it.port() == dialled)) {
      return Optional.empty();
    }
    Ref ref = Ref.of(service);
    Optional<ServicePort> forwarding =
        ports.stream()
            .filter(
                it ->
                    it.target().equals(String.valueOf(dialled))
                        || directory.behind(service).stream()
                            .limit(1)
                            .anyMatch(pod -> it.on(pod).equals(Optional.of(dialled))))
            .findFirst();
    return Optional.of(
        Cause.of(
                "service-port-missing",
                call.client(),
                "%s, but %s has no port %s: it exposes only port %s.%s"
                    .formatted(
                        call.sentence(),
                        ref,
                        dialled,
                        Prose.list(ports),
                        forwarding.isPresent()
                            ? " "
                                + dialled
                                + " is the targetPort, which only the pods themselves listen on."
                            : ""),
                "Use port %s in %s, or add port %s with `kubectl edit %s`."
                    .formatted(
                        forwarding.orElse(ports.getFirst()).port(),
                        call.setting(),
                        dialled,
                        ref.arguments()))
            .about(call.address().toString()));
  }

  private Optional<Cause> unmapped(FailedCall call, KubeObject service) {
    int dialled = call.address().dialled();
    return directory.behind(service).stream()
        .filter(Pod::ready)
        .findFirst()
        .map(pod -> Listeners.of(cluster, pod))
        .filter(listeners -> listeners.rulesOut(dialled))
        .map(
            listeners ->
                Cause.of(
                    "headless-port-unmapped",
                    call.client(),
                    "%s, but %s is headless (clusterIP: None), so port %s is not mapped to a targetPort, and its pods listen on %s."
                        .formatted(
                            call.sentence(),
                            Ref.of(service),
                            dialled,
                            Prose.list(listeners.ports())),
                    "Use port %s in %s.".formatted(listeners.ports().getFirst(), call.setting())));
  }

  private Optional<Cause> laterSibling(FailedCall call) {
    List<Container> all = call.pod().containers();
    int place = all.indexOf(call.container());
    if (!call.address().isLoopback()
        || !call.container().init()
        || !call.container().runsToCompletion()
        || Json.isTrue(call.pod().spec().path("hostNetwork"))
        || all.stream().limit(place).anyMatch(it -> !it.runsToCompletion())) {
      return Optional.empty();
    }
    return all.stream()
        .skip(place + 1L)
        .filter(it -> mayServe(it, call.address().dialled()))
        .findFirst()
        .map(
            server ->
                Cause.of(
                    "init-container-calls-later-container",
                    call.client(),
                    "%s from its %s, but that port on localhost belongs to its %s, which starts only after the init container has completed: a deadlock."
                        .formatted(call.sentence(), call.container(), server),
                    "Make %s a sidecar, first in initContainers and with `restartPolicy: Always`: `kubectl edit %s`."
                        .formatted(server.name(), call.client().arguments())));
  }

  private boolean mayServe(Container container, int port) {
    return Json.items(container.spec().path("ports"))
            .anyMatch(it -> Json.number(it.path("containerPort")) == port)
        || Setting.of(cluster, container).stream()
            .filter(it -> it.name().isEmpty())
            .anyMatch(it -> List.of(it.value().split("\\D+")).contains(String.valueOf(port)));
  }

  private Optional<Cause> place(FailedCall call) {
    int dialled = call.address().dialled();
    Optional<KubeObject> likely =
        cluster.in(Kinds.SERVICE, call.pod().namespace()).stream()
            .filter(service -> !Directory.selects(service, call.pod()))
            .filter(
                service ->
                    ServicePort.of(service).stream()
                        .anyMatch(
                            it ->
                                it.port() == dialled
                                    || it.target().equals(String.valueOf(dialled))))
            .findFirst();
    return likely.flatMap(
        service ->
            wrongPlace(call)
                .map(
                    fault ->
                        Cause.of(
                            call.address().isLoopback() ? "calls-localhost" : "calls-stale-address",
                            call.client(),
                            "%s, but %s. %s serves that port."
                                .formatted(call.sentence(), fault, Ref.of(service)),
                            "Use the Service's name, %s, in %s."
                                .formatted(service.name(), call.setting()))));
  }

  private Optional<String> wrongPlace(FailedCall call) {
    Address address = call.address();
    Pod pod = call.pod();
    if (address.isLoopback()) {
      boolean alone =
          pod.spec().path("containers").size() == 1
              && pod.containers().stream().noneMatch(it -> it.init() && !it.runsToCompletion());
      return alone
              && !Json.isTrue(pod.spec().path("hostNetwork"))
              && !Listeners.of(cluster, pod).ports().contains(address.dialled())
          ? Optional.of(
              "localhost is the pod itself, where nothing listens on port " + address.dialled())
          : Optional.empty();
    }
    return address.isIp()
            && !call.place().isEmpty()
            && directory.pod(address).isEmpty()
            && isClusterAddress(address.host())
        ? Optional.of("that hard-coded IP address is stale: no Service or pod has it")
        : Optional.empty();
  }

  private boolean isClusterAddress(String ip) {
    return cluster.knows(Kinds.POD, "")
        && cluster.knows(Kinds.SERVICE, "")
        && Stream.concat(
                cluster.all(Kinds.NODE).stream()
                    .map(node -> Json.text(node.spec().path("podCIDR"))),
                cluster.all(Kinds.SERVICE).stream()
                    .map(
                        it ->
                            Json.text(it.spec().path("clusterIP"))
                                + (ip.contains(":") ? "/112" : "/16")))
            .anyMatch(range -> Ranges.contains(range, ip));
  }
}
