package dev.slipway.fleet.kinds;

import dev.slipway.core.json.Json;
import dev.slipway.kube.object.Condition;
import dev.slipway.kube.object.KubeObject;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A pod's status: enough for {@code kubectl get} and {@code kubectl wait}. */
final class PodStatus {
  private static final String READY = "Ready";
  private static final String CONTAINERS = "containerStatuses";

  private PodStatus() {}

  static Optional<ObjectNode> reflect(JsonNode status) {
    ObjectNode reflected = Trees.pick(status, "phase", "reason", "message");
    Conditions.reflect(status, reflected, READY);
    Trees.setList(
        reflected,
        CONTAINERS,
        Json.items(status.path(CONTAINERS))
            .map(container -> Trees.pick(container, "name", "ready", "restartCount", "state"))
            .toList());
    return reflected.isEmpty() ? Optional.empty() : Optional.of(reflected);
  }

  static Optional<ObjectNode> aggregate(Reports reports) {
    if (reports.stillPending()) {
      return Optional.empty();
    }
    KubeObject template = reports.template();
    ObjectNode status = Trees.pick(template.status(), "qosClass");
    status.put("phase", reports.firstPhase("Failed", "Pending", "Running", "Succeeded"));
    boolean ready = reports.every(report -> Conditions.holds(report.status(), READY));
    status
        .putArray("conditions")
        .add(Conditions.dated(Condition.of(READY, ready, "", ""), reports, "lastProbeTime"));
    Trees.setList(
        status,
        CONTAINERS,
        Json.items(template.spec().path("containers")).map(c -> container(c, reports)).toList());
    return Optional.of(status);
  }

  private static ObjectNode container(JsonNode container, Reports reports) {
    String name = Json.text(container.path("name"));
    List<JsonNode> copies =
        reports
            .statuses()
            .map(status -> Trees.find(status.path(CONTAINERS), "name", name))
            .toList();
    ObjectNode status = Trees.pick(container, "name", "image").put("imageID", "");
    status.put(
        "ready", !copies.isEmpty() && copies.stream().allMatch(c -> Json.isTrue(c.path("ready"))));
    Trees.putNumber(
        status,
        "restartCount",
        copies.stream().mapToLong(copy -> Json.number(copy.path("restartCount"))).sum());
    status.putObject("lastState");
    // Never "terminated": a server may refuse any later state, and a pod that moves starts anew.
    return status.set(
        "state",
        Stream.of("waiting", "running")
            .flatMap(state -> copies.stream().map(copy -> Trees.pick(copy.path("state"), state)))
            .filter(state -> !state.isEmpty())
            .findFirst()
            .orElseGet(Json::object));
  }
}
