package dev.slipway.doctor.rules.admission;

import dev.slipway.core.json.Json;
import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.view.Cluster;
import dev.slipway.kube.object.PodRequests;
import dev.slipway.kube.object.Quantity;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A container's requests and limits, once the defaults of the namespace's LimitRanges are in.
 *
 * @param declared its {@code resources} as the user wrote them
 */
record Sizing(
    String name,
    JsonNode declared,
    Map<String, BigDecimal> requests,
    Map<String, BigDecimal> limits) {
  static List<Sizing> of(Cluster cluster, Attempt attempt) {
    List<JsonNode> defaults =
        cluster.in(Kinds.LIMIT_RANGE, attempt.namespace()).stream()
            .flatMap(range -> Json.items(range.spec().path("limits")))
            .filter(item -> Json.text(item.path("type")).equals("Container"))
            .toList();
    return attempt.containers().stream().map(container -> of(container, defaults)).toList();
  }

  private static Sizing of(JsonNode container, List<JsonNode> defaults) {
    JsonNode declared = container.path("resources");
    Map<String, BigDecimal> limits = new TreeMap<>(Quantity.amounts(declared.path("limits")));
    Map<String, BigDecimal> requests = new TreeMap<>(limits);
    requests.putAll(Quantity.amounts(declared.path("requests")));
    for (JsonNode item : defaults) {
      Quantity.amounts(item.path("default")).forEach(limits::putIfAbsent);
      Quantity.amounts(item.path("defaultRequest")).forEach(requests::putIfAbsent);
    }
    return new Sizing(Json.text(container.path("name")), declared, requests, limits);
  }

  /** What the whole pod counts for, on the side of its "requests" or its "limits". */
  static Map<String, BigDecimal> total(Cluster cluster, Attempt attempt, String side) {
    Map<String, Sizing> byName = new HashMap<>();
    of(cluster, attempt).forEach(sizing -> byName.put(sizing.name(), sizing));
    ObjectNode spec = Json.object();
    for (String field : List.of("initContainers", "containers")) {
      for (JsonNode container : attempt.podSpec().path(field)) {
        Sizing sizing = Objects.requireNonNull(byName.get(Json.text(container.path("name"))));
        spec.withArrayProperty(field)
            .addObject()
            .put("restartPolicy", Json.text(container.path("restartPolicy")))
            .putObject("resources")
            .set("requests", Json.tree(Quantity.format(sizing.side(side))));
      }
    }
    return PodRequests.of(spec);
  }

  Map<String, BigDecimal> side(String side) {
    return side.equals("limits") ? limits : requests;
  }
}
