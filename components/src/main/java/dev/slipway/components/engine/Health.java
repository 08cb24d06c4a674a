package dev.slipway.components.engine;

import dev.slipway.components.stack.Unit;
import dev.slipway.core.json.Json;
import dev.slipway.core.text.Prose;
import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.view.Jobs;
import dev.slipway.doctor.view.Workload;
import dev.slipway.kube.object.KubeObject;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Whether an object of a release does its job. Pure. */
final class Health {
  private Health() {}

  /** Whether it has more to do than to exist. */
  static boolean isWatched(KubeObject object, List<Unit.Check> checks) {
    return Set.of(
                "Deployment",
                "StatefulSet",
                "DaemonSet",
                "Job",
                "CustomResourceDefinition",
                "APIService")
            .contains(Ref.of(object).kind())
        || checksOf(object, checks).findAny().isPresent();
  }

  /** What is amiss, to follow its name in a sentence; empty if nothing is. */
  static Optional<String> lack(KubeObject object, List<Unit.Check> checks) {
    Optional<String> builtIn =
        switch (Ref.of(object).kind()) {
          case "Deployment", "StatefulSet", "DaemonSet" -> rollout(new Workload(object));
          case "Job" ->
              Jobs.hasSucceeded(object) ? Optional.empty() : Optional.of("has not succeeded");
          case "CustomResourceDefinition" -> unless(object, "Established");
          case "APIService" -> unless(object, "Available");
          default -> Optional.empty();
        };
    return builtIn.or(
        () ->
            checksOf(object, checks)
                .flatMap(check -> unless(object, check.condition()).stream())
                .findFirst());
  }

  private static Stream<Unit.Check> checksOf(KubeObject object, List<Unit.Check> checks) {
    return checks.stream()
        .filter(
            check ->
                check.kind().equals(object.kind().name())
                    && (check.name().isEmpty() || check.name().equals(object.name())));
  }

  private static Optional<String> unless(KubeObject object, String condition) {
    // One that is left from the spec before proves nothing about this one.
    return Json.items(object.status().path("conditions"))
            .filter(
                it ->
                    Json.text(it.path("type")).equals(condition)
                        && Json.text(it.path("status")).equals("True"))
            .anyMatch(
                it ->
                    !it.has("observedGeneration")
                        || Json.number(it.path("observedGeneration")) >= object.generation())
        ? Optional.empty()
        : Optional.of("is not " + condition);
  }

  private static Optional<String> rollout(Workload workload) {
    KubeObject object = workload.object();
    JsonNode status = object.status();
    if (Json.number(status.path("observedGeneration")) < object.generation()) {
      return Optional.of("has not been seen by its controller");
    }
    long wanted = workload.wanted();
    long updated =
        Json.number(status.path("updatedReplicas"))
            + Json.number(status.path("updatedNumberScheduled"));
    // With these, old pods stay on purpose.
    boolean rolls = !Json.text(object.spec().at("/updateStrategy/type")).equals("OnDelete");
    long due =
        rolls
            ? wanted - Json.number(object.spec().at("/updateStrategy/rollingUpdate/partition"))
            : 0;
    if (updated < due
        || (workload.ref().is(Kinds.DEPLOYMENT)
            && Json.number(status.path("replicas")) > updated)) {
      return Optional.of("is rolling out");
    }
    return workload.ready() < wanted
        ? Optional.of("has %s of %s ready".formatted(workload.ready(), Prose.count(wanted, "pod")))
        : Optional.empty();
  }
}
