package dev.slipway.doctor.rules.admission;

import dev.slipway.core.json.Json;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.view.Cluster;
import dev.slipway.doctor.view.Pod;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Quantity;
import dev.slipway.kube.object.Selector;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A ResourceQuota. */
record Quota(KubeObject object) {
  Ref ref() {
    return Ref.of(object);
  }

  Map<String, BigDecimal> hard() {
    return Quantity.amounts(object.spec().path("hard"));
  }

  BigDecimal used(String key) {
    return Quantity.amounts(object.status().path("used")).getOrDefault(key, BigDecimal.ZERO);
  }

  /** Which of a container's amounts a key such as {@code limits.cpu} counts. */
  static String side(String key) {
    return key.startsWith("limits.") ? "limits" : "requests";
  }

  static String resource(String key) {
    return key.replaceFirst("^(requests|limits)\\.", "");
  }

  static boolean countsPods(String key) {
    return key.equals("pods") || key.equals("count/pods");
  }

  /** Whether all its scopes take in such a pod. One that is not understood takes in none. */
  boolean covers(JsonNode podSpec, boolean bestEffort) {
    ObjectNode traits = Json.object();
    traits.put(bestEffort ? "BestEffort" : "NotBestEffort", "");
    traits.put(podSpec.has("activeDeadlineSeconds") ? "Terminating" : "NotTerminating", "");
    if (podSpec.has("priorityClassName")) {
      traits.set("PriorityClass", podSpec.path("priorityClassName"));
    }
    return Json.strings(object.spec().path("scopes")).stream().allMatch(traits::has)
        && Json.items(object.spec().at("/scopeSelector/matchExpressions"))
            .map(
                term ->
                    new Selector.Requirement(
                        Json.text(term.path("scopeName")),
                        Json.text(term.path("operator")),
                        Json.strings(term.path("values"))))
            .allMatch(term -> term.holdsFor(traits));
  }

  /** The workloads whose pods count towards a key, the largest first, each with its share. */
  List<String> users(Cluster cluster, String key) {
    Map<Ref, BigDecimal> shares = new TreeMap<>();
    for (Pod pod : cluster.pods().in(object.namespace())) {
      if (!pod.finished()
          && covers(
              pod.spec(), Json.text(pod.object().status().path("qosClass")).equals("BestEffort"))) {
        shares.merge(cluster.topOwner(pod.object()), share(pod, key), BigDecimal::add);
      }
    }
    return shares.entrySet().stream()
        .filter(share -> share.getValue().signum() > 0)
        .sorted(Map.Entry.<Ref, BigDecimal>comparingByValue().reversed())
        .map(share -> share.getKey() + " (" + Quantity.format(share.getValue()) + ")")
        .toList();
  }

  private static BigDecimal share(Pod pod, String key) {
    return countsPods(key)
        ? BigDecimal.ONE
        : Json.items(pod.spec().path("containers"))
            .flatMap(
                it ->
                    Stream.ofNullable(
                        Quantity.amounts(it.path("resources").path(side(key))).get(resource(key))))
            .reduce(BigDecimal.ZERO, BigDecimal::add);
  }
}
