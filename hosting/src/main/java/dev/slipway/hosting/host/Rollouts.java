package dev.slipway.hosting.host;

import dev.slipway.core.json.Json;
import dev.slipway.core.plan.Step;
import dev.slipway.core.plan.Wait;
import dev.slipway.core.text.Prose;
import dev.slipway.hosting.settings.Part;
import dev.slipway.kube.object.Condition;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** Waits for the hub's pods to come and to go. */
public record Rollouts(Host host) {
  /** Time to pull an image over a slow line. A cause that lasts ends the wait much sooner. */
  public static final Duration DEADLINE = Duration.ofMinutes(15);

  /** Until all its pods are of the newest kind, and ready. */
  public Wait ready(Part part) {
    return new Wait(
        part.words() + " to be ready",
        DEADLINE,
        () -> {
          Optional<KubeObject> workload =
              host.client().get(part.resource(), part.key(host.namespace()));
          if (part == Part.ETCD) {
            workload.ifPresent(this::dropStuckMembers);
          }
          return workload
              .map(Rollouts::sighting)
              .orElse(Wait.Sighting.notYet("someone has deleted it"));
        });
  }

  /** Deletes the workload, and waits until its pods are gone. Volumes stay. */
  public Step stop(Part part) {
    return Step.of(
        part.label() + "/stop",
        "hub",
        "Stop " + part.words(),
        step -> {
          host.owned(part.resource()).stream()
              .filter(it -> it.key().equals(part.key(host.namespace())))
              .forEach(it -> host.client().delete(part.resource(), it));
          step.await(
              new Wait(
                  "its pods to end",
                  DEADLINE,
                  () -> {
                    int left = pods(part).size();
                    return new Wait.Sighting(left == 0, Prose.count(left, "pod") + " left");
                  }));
        });
  }

  private List<KubeObject> pods(Part part) {
    return host.client().list(Resource.PODS, part.pods(host.namespace()));
  }

  static Wait.Sighting sighting(KubeObject workload) {
    JsonNode status = workload.status();
    long wanted = Json.number(workload.spec().path("replicas"));
    long updated = Json.number(status.path("updatedReplicas"));
    long available = Json.number(status.path("availableReplicas"));
    return new Wait.Sighting(
        Json.number(status.path("observedGeneration")) >= workload.generation()
            && updated == wanted
            && available == wanted
            && Json.number(status.path("replicas")) == wanted,
        "%d of %d pods are up to date, and %d are ready".formatted(updated, wanted, available));
  }

  /**
   * A StatefulSet replaces the next pod only when the last is ready, which no member is without a
   * quorum. While none is ready, replacing all that are out of date loses nothing.
   */
  private void dropStuckMembers(KubeObject etcd) {
    List<KubeObject> members = pods(Part.ETCD);
    if (Json.number(etcd.status().path("observedGeneration")) >= etcd.generation()
        && members.stream().noneMatch(Rollouts::isReady)) {
      members.stream()
          .filter(
              pod ->
                  !pod.terminating()
                      && !pod.label("controller-revision-hash")
                          .equals(Json.text(etcd.status().path("updateRevision"))))
          .forEach(pod -> host.client().delete(Resource.PODS, pod));
    }
  }

  /** Of a pod or a node. */
  public static boolean isReady(KubeObject object) {
    return !object.terminating()
        && Condition.find(object, "Ready").filter(Condition::holds).isPresent();
  }
}
