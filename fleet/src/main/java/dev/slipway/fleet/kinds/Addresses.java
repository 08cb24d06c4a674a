package dev.slipway.fleet.kinds;

import dev.slipway.core.json.Json;
import dev.slipway.fleet.api.work.Health;
import dev.slipway.kube.object.KubeObject;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The load balancer addresses in the status of a Service or an Ingress. */
final class Addresses {
  private Addresses() {}

  static Stream<JsonNode> in(JsonNode status) {
    return Json.items(status.at("/loadBalancer/ingress"));
  }

  static Health health(KubeObject observed) {
    return in(observed.status()).findAny().isPresent() ? Health.HEALTHY : Health.UNHEALTHY;
  }

  /** A status with each address once, sorted. */
  static ObjectNode statusOf(Stream<JsonNode> addresses) {
    Map<String, JsonNode> distinct = new TreeMap<>();
    addresses.forEach(
        address ->
            distinct.putIfAbsent(
                Json.text(address.path("ip")) + " " + Json.text(address.path("hostname")),
                address));
    ObjectNode status = Json.object();
    Trees.setList(status.putObject("loadBalancer"), "ingress", List.copyOf(distinct.values()));
    return status;
  }
}
