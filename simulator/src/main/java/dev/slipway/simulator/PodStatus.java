package dev.slipway.simulator;

import dev.slipway.core.json.Json;
import dev.slipway.core.text.Sha256;
import dev.slipway.kube.object.Condition;
import dev.slipway.kube.object.KubeObject;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The status that a kubelet would report if containers took no time. It follows from the pod alone,
 * so a pod that has it needs no further write.
 */
final class PodStatus {
  /** A registry in the domain that is reserved never to resolve. */
  private static final Pattern UNPULLABLE = Pattern.compile("(?i)[^/]*\\.invalid(:\\d+)?/.*");

  private static final int KILLED = 137;

  private final KubeObject pod;
  private final ObjectNode status;
  private final Instant now;

  private PodStatus(KubeObject pod, Instant now) {
    this.pod = pod;
    this.status = pod.copy().withObjectProperty("status");
    this.now = now;
  }

  /** Running and ready; or complete, if the pod is meant to end; or stuck on an image. */
  static JsonNode started(KubeObject pod, Supplier<String> freeAddress, Instant now) {
    return hasEnded(pod) ? pod.status() : new PodStatus(pod, now).start(freeAddress);
  }

  static JsonNode killed(KubeObject pod, Instant now) {
    return hasEnded(pod) ? pod.status() : new PodStatus(pod, now).kill();
  }

  private static boolean hasEnded(KubeObject pod) {
    return Set.of("Succeeded", "Failed").contains(Json.text(pod.status().path("phase")));
  }

  private ObjectNode start(Supplier<String> freeAddress) {
    if (!status.has("startTime")) {
      status.put("startTime", Condition.timestamp(now));
    }
    if (!status.has("podIP")) {
      String address = freeAddress.get();
      status.put("podIP", address).putArray("podIPs").addObject().put("ip", address);
    }
    boolean initialized = pullable("initContainers");
    boolean up = initialized && pullable("containers");
    boolean complete = up && !restarts(pod.spec());
    reportInitContainers(complete);
    ArrayNode statuses = status.putArray("containerStatuses");
    for (JsonNode container : pod.spec().path("containers")) {
      statuses.add(initialized ? run(container, !restarts(pod.spec())) : queued(container));
    }
    if (up) {
      status.put("phase", complete ? "Succeeded" : "Running");
    }
    reportConditions(
        initialized, up && !complete, complete ? "PodCompleted" : "ContainersNotReady");
    return status;
  }

  private ObjectNode kill() {
    for (String list : List.of("initContainerStatuses", "containerStatuses")) {
      for (JsonNode container : status.path(list)) {
        if (container.path("state").has("running")) {
          terminate((ObjectNode) container, KILLED, Condition.timestamp(now));
        }
      }
    }
    reportConditions(pullable("initContainers"), false, "PodFailed");
    return status.put("phase", "Failed");
  }

  /** Each waits for those before it. A sidecar runs for as long as the pod does. */
  private void reportInitContainers(boolean podComplete) {
    status.remove("initContainerStatuses");
    boolean blocked = false;
    for (JsonNode container : pod.spec().path("initContainers")) {
      ObjectNode report =
          blocked ? queued(container) : run(container, podComplete || !restarts(container));
      // A finished init container counts as ready, unlike any other.
      if (!restarts(container) && report.path("state").has("terminated")) {
        report.put("ready", true);
      }
      status.withArrayProperty("initContainerStatuses").add(report);
      blocked |= !pullable(container);
    }
  }

  private void reportConditions(boolean initialized, boolean containersReady, String otherwise) {
    boolean gatesOpen =
        Json.items(pod.spec().path("readinessGates"))
            .allMatch(
                gate ->
                    Condition.find(pod, Json.text(gate.path("conditionType")))
                        .filter(Condition::holds)
                        .isPresent());
    Conditions.set(
        status,
        List.of(
            condition("PodScheduled", true, ""),
            condition("Initialized", initialized, "ContainersNotInitialized"),
            condition("ContainersReady", containersReady, otherwise),
            condition(
                "Ready",
                containersReady && gatesOpen,
                containersReady ? "ReadinessGatesNotReady" : otherwise)),
        now);
  }

  private static Condition condition(String type, boolean holds, String reasonIfNot) {
    return Condition.of(type, holds, holds ? "" : reasonIfNot, "");
  }

  private ObjectNode run(JsonNode container, boolean toItsEnd) {
    String image = Json.text(container.path("image"));
    ObjectNode report = blank(container);
    if (!pullable(container)) {
      report
          .withObject("/state/waiting")
          .put("reason", "ErrImagePull")
          .put("message", "failed to pull image \"" + image + "\": no such host (simulated)");
      return report;
    }
    String since = Json.text(status.path("startTime"));
    report
        .put("imageID", "simulated://" + Sha256.of(image))
        .put("containerID", "simulated://" + Sha256.of(pod.uid() + container.path("name")));
    report
        .put("ready", true)
        .put("started", true)
        .withObject("/state/running")
        .put("startedAt", since);
    if (toItsEnd) {
      terminate(report, 0, since);
    }
    return report;
  }

  private static void terminate(ObjectNode report, int exitCode, String time) {
    JsonNode startedAt = report.at("/state/running/startedAt");
    report
        .put("ready", false)
        .put("started", false)
        .putObject("state")
        .putObject("terminated")
        .put("exitCode", exitCode)
        .put("reason", exitCode == 0 ? "Completed" : "Error")
        .put("finishedAt", time)
        .set("startedAt", startedAt);
  }

  private static ObjectNode queued(JsonNode container) {
    ObjectNode report = blank(container);
    report.withObject("/state/waiting").put("reason", "PodInitializing");
    return report;
  }

  /** With every field that the server would add, so that its answer equals what was sent. */
  private static ObjectNode blank(JsonNode container) {
    return Json.object()
        .put("name", Json.text(container.path("name")))
        .put("image", Json.text(container.path("image")))
        .put("imageID", "")
        .put("ready", false)
        .put("started", false)
        .put("restartCount", 0)
        .set("lastState", Json.object());
  }

  private boolean pullable(String containers) {
    return Json.items(pod.spec().path(containers)).allMatch(PodStatus::pullable);
  }

  private static boolean pullable(JsonNode container) {
    return !UNPULLABLE.matcher(Json.text(container.path("image"))).matches();
  }

  private static boolean restarts(JsonNode podOrContainer) {
    return Json.text(podOrContainer.path("restartPolicy")).equals("Always");
  }
}
