package dev.slipway.doctor.fit;

import dev.slipway.core.json.Json;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** A port that a pod opens on its node. */
public record HostPort(long number, String protocol, String address) {
  private static final String ANY_ADDRESS = "0.0.0.0";

  static List<HostPort> of(JsonNode podSpec) {
    // On the host's network every port is a host port, which pods say but templates need not.
    String field = Json.isTrue(podSpec.path("hostNetwork")) ? "containerPort" : "hostPort";
    return Stream.concat(
            Json.items(podSpec.path("initContainers"))
                .filter(init -> Json.text(init.path("restartPolicy")).equals("Always")),
            Json.items(podSpec.path("containers")))
        .flatMap(container -> Json.items(container.path("ports")))
        .map(
            port ->
                new HostPort(
                    Json.number(port.path(field)),
                    textOr(port.path("protocol"), "TCP"),
                    textOr(port.path("hostIP"), ANY_ADDRESS)))
        .filter(port -> port.number > 0)
        .toList();
  }

  private static String textOr(JsonNode node, String usual) {
    return Json.text(node).isEmpty() ? usual : Json.text(node);
  }

  boolean clashesWith(HostPort other) {
    return number == other.number
        && protocol.equals(other.protocol)
        && (address.equals(other.address)
            || address.equals(ANY_ADDRESS)
            || other.address.equals(ANY_ADDRESS));
  }

  @Override
  public String toString() {
    return number + "/" + protocol;
  }
}
