package dev.slipway.doctor.fit;

import dev.slipway.core.json.Json;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Selector;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import tools.jackson.databind.JsonNode;

/** One topology spread constraint that says DoNotSchedule. */
final class Spread implements Filter {
  private final Obstacle.Skewed skewed;
  private final long mostInDomain;

  private Spread(KubeObject pod, JsonNode constraint, List<KubeObject> nodes, Residents residents) {
    String key = Json.text(constraint.path("topologyKey"));
    Selector selector = PodTerm.selectorOf(pod, constraint);
    Map<String, Integer> counts = new TreeMap<>();
    Set<String> counted = new HashSet<>();
    for (KubeObject node : included(pod, constraint, nodes)) {
      counts.put(node.label(key), 0);
      counted.add(node.name());
    }
    // The scheduler counts no pods for an empty selector.
    if (!selector.isEmpty()) {
      residents
          .matching(selector)
          .filter(it -> it.pod().namespace().equals(pod.namespace()) && !it.pod().terminating())
          .filter(it -> counted.contains(it.node().name()))
          .forEach(it -> counts.merge(it.node().label(key), 1, Integer::sum));
    }
    long minDomains = Math.max(1, Json.number(constraint.path("minDomains")));
    skewed = new Obstacle.Skewed(key, Json.number(constraint.path("maxSkew")), minDomains, counts);
    int fewest = counts.size() < minDomains ? 0 : Collections.min(counts.values());
    mostInDomain = fewest + skewed.maxSkew() - (selector.matches(pod) ? 1 : 0);
  }

  static List<Filter> of(KubeObject pod, List<KubeObject> nodes, Residents residents) {
    List<JsonNode> hard =
        Json.items(pod.spec().path("topologySpreadConstraints"))
            .filter(it -> !Json.text(it.path("whenUnsatisfiable")).equals("ScheduleAnyway"))
            .toList();
    // A node that lacks the key of one constraint counts for none.
    List<KubeObject> labelled =
        nodes.stream()
            .filter(
                node ->
                    hard.stream()
                        .allMatch(
                            it ->
                                node.metadata()
                                    .path("labels")
                                    .has(Json.text(it.path("topologyKey")))))
            .toList();
    return hard.stream().<Filter>map(it -> new Spread(pod, it, labelled, residents)).toList();
  }

  private static List<KubeObject> included(
      KubeObject pod, JsonNode constraint, List<KubeObject> nodes) {
    NodeChoice choice = new NodeChoice(pod.spec());
    boolean byAffinity = !Json.text(constraint.path("nodeAffinityPolicy")).equals("Ignore");
    boolean byTaints = Json.text(constraint.path("nodeTaintsPolicy")).equals("Honor");
    return nodes.stream()
        .filter(node -> !byAffinity || choice.at(node).isEmpty())
        .filter(node -> !byTaints || Taint.barring(node, pod.spec()).isEmpty())
        .toList();
  }

  @Override
  public List<Obstacle> at(KubeObject node) {
    String key = skewed.topologyKey();
    if (!node.metadata().path("labels").has(key)) {
      return List.of(new Obstacle.NoDomain("topologySpreadConstraints", key));
    }
    return skewed.counts().getOrDefault(node.label(key), 0) > mostInDomain
        ? List.of(skewed)
        : List.of();
  }
}
