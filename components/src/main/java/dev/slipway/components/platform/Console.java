package dev.slipway.components.platform;

import dev.slipway.components.stack.Stack;
import dev.slipway.components.stack.Unit;
import dev.slipway.core.json.Json;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.client.Query;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** Finds out how people reach the console. */
public final class Console {
  public static final String COMPONENT = "console";

  private Console() {}

  /** A URL, or a command that opens the way; empty if the stack's console has no Service. */
  public static Optional<String> wayIn(KubeClient client, Stack stack) {
    return stack.components().stream()
        .filter(component -> component.name().equals(COMPONENT))
        .flatMap(component -> component.units().stream())
        .map(Unit::release)
        .flatMap(
            release ->
                client.list(Resource.SERVICES, Query.in(release.namespace())).stream()
                    .filter(
                        service ->
                            service.annotation("meta.helm.sh/release-name").equals(release.name())))
        .findFirst()
        .map(service -> wayIn(service, client.list(Resource.NODES, Query.ALL)));
  }

  static String wayIn(KubeObject service, List<KubeObject> nodes) {
    JsonNode port = service.spec().at("/ports/0");
    JsonNode balancer = service.status().at("/loadBalancer/ingress/0");
    String balanced =
        Json.text(balancer.has("ip") ? balancer.path("ip") : balancer.path("hostname"));
    if (!balanced.isEmpty()) {
      return url(balanced, port.path("port"));
    }
    return address(nodes, "ExternalIP")
        .or(() -> address(nodes, "InternalIP"))
        .filter(_ -> port.has("nodePort"))
        .map(address -> url(address, port.path("nodePort")))
        .orElseGet(
            () ->
                "http://localhost:8080, after `kubectl -n %s port-forward service/%s 8080:%s`"
                    .formatted(service.namespace(), service.name(), port.path("port")));
  }

  private static Optional<String> address(List<KubeObject> nodes, String type) {
    return nodes.stream()
        .flatMap(node -> Json.items(node.status().path("addresses")))
        .filter(address -> Json.text(address.path("type")).equals(type))
        .map(address -> Json.text(address.path("address")))
        .findFirst();
  }

  private static String url(String host, JsonNode port) {
    return "http://" + (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
  }
}
