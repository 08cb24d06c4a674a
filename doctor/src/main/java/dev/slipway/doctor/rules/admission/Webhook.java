package dev.slipway.doctor.rules.admission;

import dev.slipway.core.json.Json;
import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.view.Cluster;
import dev.slipway.doctor.view.Workload;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Selector;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** One admission webhook of a configuration. */
record Webhook(Ref configuration, JsonNode json) {
  static final String FAILED = "failed calling webhook \"";

  private record All(List<Webhook> hooks) {}

  static List<Webhook> all(Cluster cluster) {
    return cluster
        .derived(
            All.class,
            _ ->
                new All(
                    Stream.of(Kinds.MUTATING_WEBHOOKS, Kinds.VALIDATING_WEBHOOKS)
                        .flatMap(kind -> cluster.all(kind).stream())
                        .flatMap(
                            it ->
                                Json.items(it.json().path("webhooks"))
                                    .map(hook -> new Webhook(Ref.of(it), hook)))
                        .toList()))
        .hooks();
  }

  /** The one that could not be called for this attempt, if it still fails closed. */
  static Optional<Webhook> unansweredFor(Cluster cluster, Attempt attempt) {
    String name = attempt.nameAfter(FAILED);
    return all(cluster).stream()
        .filter(hook -> hook.failsClosed() && hook.name().equals(name))
        .findFirst();
  }

  String name() {
    return Json.text(json.path("name"));
  }

  boolean failsClosed() {
    return !Json.text(json.path("failurePolicy")).equals("Ignore");
  }

  /** The resources that it is asked about. */
  List<String> resources() {
    return Json.items(json.path("rules"))
        .flatMap(rule -> Json.strings(rule.path("resources")).stream())
        .map(resource -> resource.startsWith("*") ? "any resource" : resource)
        .distinct()
        .toList();
  }

  List<String> namespaces(Cluster cluster) {
    Selector selector = Selector.of(json.path("namespaceSelector"));
    return cluster.all(Kinds.NAMESPACE).stream()
        .filter(selector::matches)
        .map(KubeObject::name)
        .toList();
  }

  /** Whether it is asked about this workload's new pods. Match conditions cannot be judged. */
  boolean intercepts(Cluster cluster, Workload workload) {
    return Json.items(json.path("matchConditions")).findAny().isEmpty()
        && Json.items(json.path("rules"))
            .anyMatch(
                rule ->
                    has(rule, "apiGroups", "")
                        && has(rule, "operations", "CREATE")
                        && has(rule, "resources", "pods"))
        && Selector.of(json.path("objectSelector")).matches(workload.podLabels())
        && cluster
            .get(Ref.of(Kinds.NAMESPACE, workload.ref().namespace()))
            .filter(Selector.of(json.path("namespaceSelector"))::matches)
            .isPresent();
  }

  private static boolean has(JsonNode rule, String field, String value) {
    return Json.strings(rule.path(field)).stream()
        .anyMatch(it -> it.equals(value) || it.startsWith("*"));
  }
}
