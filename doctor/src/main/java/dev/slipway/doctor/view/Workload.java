package dev.slipway.doctor.view;

import dev.slipway.core.json.Json;
import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/** An object that makes pods from a template. */
public record Workload(KubeObject object) {
  static final List<Resource> KINDS =
      List.of(
          Kinds.DEPLOYMENT,
          Kinds.STATEFUL_SET,
          Kinds.DAEMON_SET,
          Kinds.REPLICA_SET,
          Kinds.REPLICATION_CONTROLLER,
          Kinds.JOB,
          Kinds.CRON_JOB);

  private static final Set<String> KIND_NAMES =
      KINDS.stream().map(kind -> Ref.kindOf(kind.kind())).collect(Collectors.toUnmodifiableSet());

  static boolean isOne(Ref ref) {
    return KIND_NAMES.contains(ref.kind());
  }

  public Ref ref() {
    return Ref.of(object);
  }

  public JsonNode template() {
    return object.spec().at(ref().is(Kinds.CRON_JOB) ? "/jobTemplate/spec/template" : "/template");
  }

  public JsonNode podSpec() {
    return template().path("spec");
  }

  public JsonNode podLabels() {
    return template().at("/metadata/labels");
  }

  /** Whether its pods are meant to end. */
  public boolean isBatch() {
    return ref().is(Kinds.JOB) || ref().is(Kinds.CRON_JOB);
  }

  /** How many pods should be ready. Not for batch work. */
  public long wanted() {
    if (ref().is(Kinds.DAEMON_SET)) {
      return Json.number(object.status().path("desiredNumberScheduled"));
    }
    return object.spec().has("replicas") ? Json.number(object.spec().path("replicas")) : 1;
  }

  public long ready() {
    return Json.number(
        object.status().path(ref().is(Kinds.DAEMON_SET) ? "numberReady" : "readyReplicas"));
  }
}
