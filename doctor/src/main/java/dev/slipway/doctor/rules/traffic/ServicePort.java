package dev.slipway.doctor.rules.traffic;

import dev.slipway.core.json.Json;
import dev.slipway.doctor.view.Pod;
import dev.slipway.kube.object.KubeObject;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/**
 * One entry of a Service's ports.
 *
 * @param target a number or a name
 */
record ServicePort(String name, int port, String target, String protocol) {
  private static final Pattern NUMBER = Pattern.compile("\\d{1,5}");

  static List<ServicePort> of(KubeObject service) {
    return Json.items(service.spec().path("ports")).map(ServicePort::of).toList();
  }

  private static ServicePort of(JsonNode port) {
    JsonNode target = port.has("targetPort") ? port.path("targetPort") : port.path("port");
    return new ServicePort(
        Json.text(port.path("name")),
        (int) Json.number(port.path("port")),
        target.isNumber() ? target.toString() : Json.text(target),
        protocolOf(port));
  }

  static String protocolOf(JsonNode port) {
    return port.has("protocol") ? Json.text(port.path("protocol")) : "TCP";
  }

  /** The one that the call uses, if that can be told. */
  static Optional<ServicePort> dialledBy(FailedCall call, KubeObject service) {
    List<ServicePort> ports = of(service);
    int dialled = call.address().dialled();
    return ports.stream()
        .filter(it -> dialled == 0 ? ports.size() == 1 : it.port == dialled)
        .min(Comparator.comparing(it -> !it.protocol.equals("TCP")));
  }

  boolean targetsName() {
    return !NUMBER.matcher(target).matches();
  }

  /** The number that it stands for on the pod. */
  Optional<Integer> on(Pod pod) {
    return targetsName()
        ? Listeners.declared(pod)
            .filter(it -> Json.text(it.path("name")).equals(target))
            .map(it -> (int) Json.number(it.path("containerPort")))
            .findFirst()
        : Optional.of(Integer.parseInt(target));
  }

  @Override
  public String toString() {
    return port + (name.isEmpty() ? "" : " (" + name + ")");
  }
}
