package dev.slipway.doctor.rules.access;

import dev.slipway.core.json.Json;
import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.graph.Cause;
import dev.slipway.doctor.graph.Notes;
import dev.slipway.doctor.graph.Symptom;
import dev.slipway.doctor.view.Cluster;
import dev.slipway.doctor.view.Complaints;
import dev.slipway.doctor.view.Container;
import dev.slipway.doctor.view.Setting;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A container as a client of the API server. */
record Caller(Cluster cluster, Container container) {
  /** All of which some output was read. */
  static List<Caller> in(Cluster cluster) {
    return Complaints.speakers(cluster).stream()
        .flatMap(pod -> pod.containers().stream())
        .map(container -> new Caller(cluster, container))
        .toList();
  }

  Ref workload() {
    return cluster.topOwner(container.pod().object());
  }

  Ref account() {
    String name = Json.text(container.pod().spec().path("serviceAccountName"));
    return Ref.of(
        Kinds.SERVICE_ACCOUNT, container.pod().namespace(), name.isEmpty() ? "default" : name);
  }

  List<String> complaints(Pattern topic) {
    return Complaints.of(cluster, container, topic.asPredicate());
  }

  /** The settings that speak of the API server's address. */
  Stream<String> apiSettings() {
    return Setting.of(cluster, container).stream()
        .map(Setting::value)
        .filter(
            value ->
                value.contains("kubernetes.default") || value.contains("KUBERNETES_SERVICE_HOST"));
  }

  void blame(Cause cause, String line, Notes notes) {
    notes.cause(cause.explains(container.pod().ref()).withEvidence(List.of(line)));
    confirm(line, notes);
  }

  /** A pod that passes for ready has no symptom yet. */
  void confirm(String line, Notes notes) {
    if (container.pod().ready()) {
      notes.symptom(
          Symptom.waiting(container.pod().ref(), Duration.ZERO, Complaints.despiteReady(line)));
    }
  }
}
