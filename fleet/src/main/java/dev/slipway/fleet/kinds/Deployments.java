package dev.slipway.fleet.kinds;

import dev.slipway.core.json.Json;
import dev.slipway.kube.object.Condition;
import dev.slipway.kube.object.KubeObject;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Deployments, whose conditions say which member holds a rollout up. */
final class Deployments extends ScalableWorkloads {
  private static final String AVAILABLE = "Available";
  private static final String PROGRESSING = "Progressing";
  private static final String REPLICA_FAILURE = "ReplicaFailure";
  private static final String TIMED_OUT = "ProgressDeadlineExceeded";

  Deployments() {
    super(
        new Counters(
            List.of(),
            List.of(
                "replicas",
                "updatedReplicas",
                "readyReplicas",
                "availableReplicas",
                "unavailableReplicas")));
  }

  @Override
  public void strip(ObjectNode manifest) {
    Trees.removeAnnotations(
        manifest, "deployment.kubernetes.io/revision", "deployment.kubernetes.io/revision-history");
  }

  @Override
  boolean serves(JsonNode spec, JsonNode status) {
    long updated = count(status, "updatedReplicas");
    return updated >= desired(spec) && count(status, "availableReplicas") >= updated;
  }

  @Override
  boolean looksRolledOut(JsonNode spec, JsonNode status) {
    return serves(spec, status) && count(status, "replicas") <= count(status, "updatedReplicas");
  }

  @Override
  public Optional<ObjectNode> reflect(KubeObject observed) {
    Optional<ObjectNode> reflected = super.reflect(observed);
    reflected.ifPresent(
        status ->
            Conditions.reflect(observed.status(), status, AVAILABLE, PROGRESSING, REPLICA_FAILURE));
    return reflected;
  }

  @Override
  ObjectNode statusOf(Reports reports) {
    ObjectNode status = super.statusOf(reports);
    Optional<Reports.Report> stuck =
        reports.first(r -> reports.isCurrent(r) && timedOut(r.status()));
    if (stuck.isPresent()) {
      // kubectl reads the deadline only from a status of the current generation.
      Trees.putNumber(status, Reports.OBSERVED_GENERATION, reports.template().generation());
    }
    List<Condition> conditions = new ArrayList<>();
    conditions.add(available(reports));
    conditions.add(
        stuck.map(r -> Conditions.quoting(r, PROGRESSING)).orElseGet(() -> progressing(reports)));
    reports
        .first(report -> Conditions.holds(report.status(), REPLICA_FAILURE))
        .ifPresent(report -> conditions.add(Conditions.quoting(report, REPLICA_FAILURE)));
    Trees.setList(
        status,
        "conditions",
        conditions.stream().map(c -> Conditions.dated(c, reports, "lastUpdateTime")).toList());
    return status;
  }

  @Override
  public Uptake uptake(JsonNode reflected) {
    Uptake usual = super.uptake(reflected);
    boolean current = count(reflected, Reports.OBSERVED_GENERATION) >= usual.generation();
    return new Uptake(usual.done(), current && timedOut(reflected), usual.generation());
  }

  /** kubectl, Argo CD and Flux know one way for a Deployment to fail, so that reason is given. */
  @Override
  public void markUnfinished(KubeObject template, ObjectNode status, String why, boolean failed) {
    ObjectNode progressing = (ObjectNode) Conditions.find(status, PROGRESSING);
    progressing
        .put("status", failed ? "False" : "True")
        .put("reason", failed ? TIMED_OUT : "ReplicaSetUpdated")
        .put("message", why);
    JsonNode before = Conditions.find(template.status(), PROGRESSING);
    if (before.path("status").equals(progressing.path("status"))) {
      Trees.copy(before, progressing, "lastTransitionTime");
      Trees.copy(before, progressing, "lastUpdateTime");
    }
    if (failed) {
      Trees.putNumber(status, Reports.OBSERVED_GENERATION, template.generation());
    } else {
      super.markUnfinished(template, status, why, false);
    }
  }

  private static boolean timedOut(JsonNode status) {
    return Json.text(Conditions.find(status, PROGRESSING).path("reason")).equals(TIMED_OUT);
  }

  private static Condition available(Reports reports) {
    Predicate<Reports.Report> available = report -> Conditions.holds(report.status(), AVAILABLE);
    return reports.every(available)
        ? Condition.of(
            AVAILABLE, true, "MinimumReplicasAvailable", "Every member has minimum availability.")
        : Condition.of(
            AVAILABLE, false, "MinimumReplicasUnavailable", waitingFor(reports, available));
  }

  private static Condition progressing(Reports reports) {
    Predicate<Reports.Report> finished = report -> finished(reports, report);
    return reports.every(finished)
        ? Condition.of(PROGRESSING, true, "NewReplicaSetAvailable", "Every member has rolled out.")
        : Condition.of(PROGRESSING, true, "ReplicaSetUpdated", waitingFor(reports, finished));
  }

  private static String waitingFor(Reports reports, Predicate<Reports.Report> done) {
    return reports.all().isEmpty()
        ? "No cluster runs it."
        : reports.all().stream()
            .filter(done.negate())
            .map(Reports.Report::cluster)
            .collect(Collectors.joining(", ", "Waiting for ", "."));
  }
}
