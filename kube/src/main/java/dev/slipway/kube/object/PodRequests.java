package dev.slipway.kube.object;

import dev.slipway.core.json.Json;
import java.math.BigDecimal;
import java.util.Map;
import java.util.TreeMap;
import tools.jackson.databind.JsonNode;

/** What a pod takes from a node, counted as the Kubernetes scheduler counts it. */
public final class PodRequests {
  private PodRequests() {}

  /** By resource name, for a pod's spec or a pod template's. */
  public static Map<String, BigDecimal> of(JsonNode podSpec) {
    Map<String, BigDecimal> running = new TreeMap<>();
    Map<String, BigDecimal> peak = new TreeMap<>();
    // An init container runs beside the sidecars before it; sidecars stay for the pod's life.
    for (JsonNode init : podSpec.path("initContainers")) {
      Map<String, BigDecimal> meanwhile =
          Json.text(init.path("restartPolicy")).equals("Always") ? running : new TreeMap<>(running);
      add(meanwhile, requestsOf(init));
      meanwhile.forEach((name, amount) -> peak.merge(name, amount, BigDecimal::max));
    }
    podSpec.path("containers").forEach(container -> add(running, requestsOf(container)));
    running.forEach((name, amount) -> peak.merge(name, amount, BigDecimal::max));
    peak.putAll(Quantity.amounts(podSpec.at("/resources/requests")));
    add(peak, Quantity.amounts(podSpec.path("overhead")));
    return peak;
  }

  /** A limit stands in for a missing request: pods get that default, but templates do not. */
  private static Map<String, BigDecimal> requestsOf(JsonNode container) {
    Map<String, BigDecimal> requests = Quantity.amounts(container.at("/resources/limits"));
    requests.putAll(Quantity.amounts(container.at("/resources/requests")));
    return requests;
  }

  private static void add(Map<String, BigDecimal> total, Map<String, BigDecimal> more) {
    more.forEach((name, amount) -> total.merge(name, amount, BigDecimal::add));
  }
}
