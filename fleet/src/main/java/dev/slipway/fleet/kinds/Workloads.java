package dev.slipway.fleet.kinds;

import dev.slipway.core.json.Json;
import dev.slipway.fleet.api.work.BindingStatus.MemberStatus;
import dev.slipway.fleet.api.work.Health;
import dev.slipway.kube.object.KubeObject;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Kinds that keep pods running, and count them in their status. */
abstract class Workloads implements Interpreter {
  private static final String ROLLED_OUT = "rolledOut";

  private final Counters counters;

  Workloads(Counters counters) {
    this.counters = counters;
  }

  /** Whether {@code kubectl rollout status} would end on this status, generations aside. */
  abstract boolean looksRolledOut(JsonNode spec, JsonNode status);

  /** Whether enough pods of the right revision serve, generations aside. */
  abstract boolean serves(JsonNode spec, JsonNode status);

  static long count(JsonNode status, String field) {
    return Json.number(status.path(field));
  }

  /** Whether old pods stay until somebody deletes them. */
  static boolean onDelete(JsonNode spec) {
    return Json.text(spec.at("/updateStrategy/type")).equals("OnDelete");
  }

  @Override
  public Optional<String> podSpecPath() {
    return Optional.of("/spec/template/spec");
  }

  @Override
  public Optional<ObjectNode> reflect(KubeObject observed) {
    return counters
        .reflect(observed)
        .map(
            status ->
                looksRolledOut(observed.spec(), observed.status())
                    ? status.put(ROLLED_OUT, true)
                    : status);
  }

  @Override
  public Health health(KubeObject observed) {
    return count(observed.status(), Reports.OBSERVED_GENERATION) >= observed.generation()
            && serves(observed.spec(), observed.status())
        ? Health.HEALTHY
        : Health.UNHEALTHY;
  }

  @Override
  public Uptake uptake(JsonNode reflected) {
    return new Uptake(
        Json.isTrue(reflected.path(ROLLED_OUT)), false, count(reflected, Reports.GENERATION));
  }

  @Override
  public void markUnfinished(KubeObject template, ObjectNode status, String why, boolean failed) {
    holdBackGeneration(template, status);
  }

  @Override
  public Optional<ObjectNode> aggregate(KubeObject template, List<MemberStatus> members) {
    Reports reports = Reports.of(template, members);
    return reports.silent() ? Optional.empty() : Optional.of(statusOf(reports));
  }

  /**
   * Sums can look finished while a member is not: with duplicated replicas, one member's pods
   * already meet the spec. The counters stay true, and the generation is held back instead.
   */
  ObjectNode statusOf(Reports reports) {
    KubeObject template = reports.template();
    ObjectNode status = counters.sum(reports);
    if (looksRolledOut(template.spec(), status) && !reports.every(r -> finished(reports, r))) {
      holdBackGeneration(template, status);
    }
    return status;
  }

  private static void holdBackGeneration(KubeObject template, ObjectNode status) {
    long observed = count(status, Reports.OBSERVED_GENERATION);
    status.remove(Reports.OBSERVED_GENERATION);
    Trees.putUnlessZero(
        status, Reports.OBSERVED_GENERATION, Math.min(observed, template.generation() - 1));
  }

  static boolean finished(Reports reports, Reports.Report report) {
    return reports.isCurrent(report) && Json.isTrue(report.status().path(ROLLED_OUT));
  }
}
