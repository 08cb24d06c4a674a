package dev.slipway.doctor.rules.lifecycle;

import dev.slipway.core.json.Json;
import dev.slipway.core.text.Prose;
import dev.slipway.core.text.Spelling;
import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.graph.Cause;
import dev.slipway.doctor.graph.Notes;
import dev.slipway.doctor.graph.Rule;
import dev.slipway.doctor.graph.Symptom;
import dev.slipway.doctor.view.Cluster;
import dev.slipway.doctor.view.Pod;
import dev.slipway.doctor.view.Times;
import dev.slipway.doctor.view.Workload;
import dev.slipway.kube.object.Condition;
import dev.slipway.kube.object.Kind;
import dev.slipway.kube.object.KubeObject;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** HorizontalPodAutoscalers that cannot scale. Each gets one cause, the first in its way. */
final class Autoscalers implements Rule {
  private static final String RESOURCE_METRICS = "metrics.k8s.io";

  @Override
  public void examine(Cluster cluster, Notes notes) {
    Map<Ref, List<KubeObject>> byTarget = new TreeMap<>();
    cluster
        .all(Kinds.AUTOSCALER)
        .forEach(
            scaler -> byTarget.computeIfAbsent(target(scaler), _ -> new ArrayList<>()).add(scaler));
    byTarget.forEach(
        (target, scalers) -> {
          if (scalers.size() > 1) {
            List<Ref> refs = scalers.stream().map(Ref::of).toList();
            notes.cause(
                Cause.of(
                        "autoscalers-compete",
                        refs.getLast(),
                        "%s have the same scaleTargetRef, %s. Kubernetes finds that ambiguous, and lets none of them scale it."
                            .formatted(Prose.list(refs), target),
                        "Put all metrics into one, and run `kubectl delete %s`."
                            .formatted(refs.getLast().arguments()))
                    .warning()
                    .always());
          } else {
            examine(cluster, notes, scalers.getFirst(), target);
          }
        });
  }

  private static Ref target(KubeObject scaler) {
    JsonNode target = scaler.spec().path("scaleTargetRef");
    return new Ref(
        Ref.kindOf(new Kind(Json.text(target.path("apiVersion")), Json.text(target.path("kind")))),
        scaler.namespace(),
        Json.text(target.path("name")));
  }

  private static void examine(Cluster cluster, Notes notes, KubeObject scaler, Ref target) {
    Ref ref = Ref.of(scaler);
    Optional<Workload> workload = cluster.get(target).map(Workload::new);
    if (workload.filter(it -> !target.is(Kinds.DAEMON_SET) && it.wanted() == 0).isPresent()) {
      return;
    }
    Optional<Cause> cause =
        badTarget(cluster, scaler, target)
            .or(() -> workload.flatMap(it -> missingRequest(cluster, scaler, it)))
            .or(() -> missingApi(cluster, scaler).map(api -> noMetrics(ref, api)));
    if (cause.isPresent()) {
      notes.symptom(Symptom.quiet(ref, "cannot scale " + target));
      notes.cause(cause.get().explains(ref).warning().always());
      return;
    }
    Condition.find(scaler, "ScalingActive")
        .filter(it -> it.status().equals("False") && !it.reason().equals("ScalingDisabled"))
        .ifPresent(
            it -> {
              notes.symptom(
                  Symptom.waiting(
                          ref,
                          cluster.since(Times.of(it.lastTransitionTime()).orElse(Instant.EPOCH)),
                          "cannot scale " + target)
                      .withEvidence(List.of(it.message())));
              notes.link(ref, target);
              cluster.all(Kinds.API_SERVICE).stream()
                  .filter(api -> apis(scaler).contains(Json.text(api.spec().path("group"))))
                  .forEach(api -> notes.link(ref, Ref.of(api)));
            });
    Condition.find(scaler, "ScalingLimited")
        .filter(it -> it.holds() && it.reason().equals("TooManyReplicas"))
        .ifPresent(
            _ ->
                notes.cause(
                    Cause.of(
                            "autoscaler-at-maximum",
                            ref,
                            "%s wants more pods for %s than its maxReplicas of %s."
                                .formatted(
                                    ref, target, Json.number(scaler.spec().path("maxReplicas"))),
                            "If the load is real, raise maxReplicas with `kubectl edit %s`."
                                .formatted(ref.arguments()))
                        .info()
                        .always()));
  }

  private static Optional<Cause> badTarget(Cluster cluster, KubeObject scaler, Ref target) {
    Ref ref = Ref.of(scaler);
    String edit =
        "Correct scaleTargetRef with `kubectl edit %s`, or delete the autoscaler."
            .formatted(ref.arguments());
    if (!cluster.lacks(target)) {
      return Condition.find(scaler, "AbleToScale")
          .filter(
              it ->
                  !it.holds()
                      && it.reason().equals("FailedGetScale")
                      && !it.message().endsWith("\" not found"))
          .map(
              it ->
                  Cause.of(
                      "autoscaler-target-unscalable",
                      ref,
                      "The scaleTargetRef of %s names %s in apiVersion %s, which cannot be scaled: %s."
                          .formatted(
                              ref,
                              target,
                              Prose.quote(
                                  Json.text(scaler.spec().at("/scaleTargetRef/apiVersion"))),
                              Prose.quote(it.message())),
                      edit));
    }
    List<Ref> there =
        Stream.of(Kinds.DEPLOYMENT, Kinds.STATEFUL_SET)
            .flatMap(kind -> cluster.in(kind, ref.namespace()).stream())
            .map(Ref::of)
            .toList();
    List<String> names = there.stream().map(Ref::name).toList();
    Optional<String> nearest =
        names.contains(target.name())
            ? Optional.of(target.name())
            : Spelling.nearest(target.name(), names);
    return Optional.of(
        Cause.of(
            "autoscaler-target-missing",
            ref,
            "The scaleTargetRef of %s names %s, which does not exist, so it scales nothing. %s"
                .formatted(
                    ref,
                    target,
                    nearest
                        .map(name -> "The nearest is " + there.get(names.indexOf(name)) + ".")
                        .orElse("Scalable in that namespace: " + Prose.list(there) + ".")),
            edit));
  }

  /** Pods are asked first, since a LimitRange or a webhook may have added to the template. */
  private static Optional<Cause> missingRequest(
      Cluster cluster, KubeObject scaler, Workload workload) {
    JsonNode spec =
        cluster.pods().of(workload.ref()).stream()
            .max(Comparator.comparing(pod -> Times.created(pod.object())))
            .map(Pod::spec)
            .orElseGet(Json::object);
    for (JsonNode metric : scaler.spec().path("metrics")) {
      JsonNode source =
          metric.has("resource") ? metric.path("resource") : metric.path("containerResource");
      String resource = Json.text(source.path("name"));
      List<String> lacking =
          Json.items(spec.path("containers"))
              .filter(
                  it ->
                      !source.has("container") || it.path("name").equals(source.path("container")))
              .filter(
                  it ->
                      !it.at("/resources/requests").has(resource)
                          && !spec.at("/resources/requests").has(resource))
              .map(it -> Json.text(it.path("name")))
              .toList();
      if (Json.text(source.at("/target/type")).equals("Utilization") && !lacking.isEmpty()) {
        return Optional.of(
            Cause.of(
                "autoscaler-needs-request",
                workload.ref(),
                "%s scales on %s utilization, a share of the request, but container %s of %s has no %s request (resources.requests.%s), so it cannot scale.%s"
                    .formatted(
                        Ref.of(scaler),
                        resource,
                        Prose.list(lacking),
                        workload.ref(),
                        resource,
                        resource,
                        missingApi(cluster, scaler)
                            .map(
                                api ->
                                    " The cluster also lacks the metrics API %s, which %s would serve."
                                        .formatted(api, provider(api)))
                            .orElse("")),
                "Run `kubectl set resources %s -c %s --requests=%s=AMOUNT`."
                    .formatted(
                        workload.ref().arguments(),
                        Prose.shell(lacking.getFirst()),
                        Prose.shell(resource))));
      }
    }
    return Optional.empty();
  }

  private static List<String> apis(KubeObject scaler) {
    return Json.items(scaler.spec().path("metrics"))
        .map(
            metric ->
                switch (Json.text(metric.path("type"))) {
                  case "External" -> "external." + RESOURCE_METRICS;
                  case "Pods", "Object" -> "custom." + RESOURCE_METRICS;
                  default -> RESOURCE_METRICS;
                })
        .toList();
  }

  private static Optional<String> missingApi(Cluster cluster, KubeObject scaler) {
    return apis(scaler).stream()
        .filter(_ -> cluster.knows(Kinds.API_SERVICE, ""))
        .filter(
            group ->
                cluster.all(Kinds.API_SERVICE).stream()
                    .noneMatch(api -> Json.text(api.spec().path("group")).equals(group)))
        .findFirst();
  }

  private static String provider(String api) {
    return api.equals(RESOURCE_METRICS)
        ? "metrics-server"
        : "an adapter such as prometheus-adapter or KEDA";
  }

  private static Cause noMetrics(Ref scaler, String api) {
    return Cause.of(
        "metrics-api-missing",
        Ref.of(Kinds.API_SERVICE, "v1beta1." + api),
        "%s needs the metrics API %s, but no APIService provides it: %s is not installed. So it cannot scale."
            .formatted(scaler, api, provider(api)),
        "Install " + provider(api) + ".");
  }
}
