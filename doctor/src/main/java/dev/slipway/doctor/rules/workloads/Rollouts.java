package dev.slipway.doctor.rules.workloads;

import dev.slipway.core.json.Json;
import dev.slipway.core.text.Prose;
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
import dev.slipway.kube.object.KubeObject;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Changes to a template that do not reach its pods. */
final class Rollouts implements Rule {
  private static final Duration TIME_TO_START = Duration.ofSeconds(15);

  @Override
  public void examine(Cluster cluster, Notes notes) {
    for (Workload workload : cluster.workloads()) {
      if (workload.ref().is(Kinds.DEPLOYMENT)) {
        paused(workload).ifPresent(notes::cause);
      } else if (!workload.isBatch()) {
        heldBack(workload).ifPresent(notes::cause);
        stuckPods(cluster, workload).forEach(pod -> notes.cause(stuck(workload, pod)));
      }
    }
  }

  private static Optional<Cause> paused(Workload deployment) {
    KubeObject object = deployment.object();
    if (!Json.isTrue(object.spec().path("paused"))
        || Json.number(object.status().path("updatedReplicas")) >= deployment.wanted()) {
      return Optional.empty();
    }
    Ref ref = deployment.ref();
    Cause cause =
        Cause.of(
                "rollout-paused",
                ref,
                "%s is paused (spec.paused: true), so its latest template is not rolled out: %s of %s have it."
                    .formatted(
                        ref,
                        Json.number(object.status().path("updatedReplicas")),
                        Prose.count(deployment.wanted(), "pod")),
                "Run `kubectl rollout resume " + ref.arguments() + "`.")
            .always();
    return Optional.of(
        Json.number(object.status().path("replicas")) == 0 ? cause.explains(ref) : cause.warning());
  }

  private static Optional<Cause> heldBack(Workload workload) {
    JsonNode status = workload.object().status();
    long updated =
        Json.number(status.path("updatedReplicas"))
            + Json.number(status.path("updatedNumberScheduled"));
    long partition = partition(workload);
    if (status.isEmpty()
        || updated >= workload.wanted()
        || (partition == 0 && !isOnDelete(workload))) {
      return Optional.empty();
    }
    return Optional.of(
        Cause.of(
                "rollout-held-back",
                workload.ref(),
                "Only %s of %s of %s have its latest template, because its updateStrategy has %s."
                    .formatted(
                        updated,
                        Prose.count(workload.wanted(), "pod"),
                        workload.ref(),
                        partition > 0 ? "partition " + partition : "type OnDelete"),
                partition > 0
                    ? "Lower the partition to go on."
                    : "Delete the old pods to update them.")
            .info()
            .always());
  }

  private static boolean isOnDelete(Workload workload) {
    return Json.text(workload.object().spec().at("/updateStrategy/type")).equals("OnDelete");
  }

  private static long partition(Workload workload) {
    return Json.number(workload.object().spec().at("/updateStrategy/rollingUpdate/partition"));
  }

  /** The broken pods of an old revision, behind which a StatefulSet waits for ever. */
  private static Stream<Pod> stuckPods(Cluster cluster, Workload workload) {
    String revision = Json.text(workload.object().status().path("updateRevision"));
    boolean waitsForPods =
        !Json.text(workload.object().spec().path("podManagementPolicy")).equals("Parallel");
    if (revision.isEmpty() || !(waitsForPods || isOnDelete(workload))) {
      return Stream.empty();
    }
    List<Pod> unready =
        cluster.pods().of(workload.ref()).stream()
            .filter(pod -> !pod.ready() && !pod.object().terminating())
            .toList();
    return unready.stream().anyMatch(pod -> revision(pod).equals(revision))
        ? Stream.empty()
        : unready.stream().filter(pod -> partition(workload) == 0 && isBroken(cluster, pod));
  }

  private static boolean isBroken(Cluster cluster, Pod pod) {
    Duration age = cluster.since(Times.created(pod.object()));
    return age.compareTo(pod.phase().equals("Pending") ? TIME_TO_START : Symptom.PATIENCE) > 0
        || pod.containers().stream().anyMatch(it -> it.crash(cluster.now()).isPresent());
  }

  private static String revision(Pod pod) {
    return pod.object().label("controller-revision-hash");
  }

  private static Cause stuck(Workload workload, Pod pod) {
    return Cause.of(
            "stateful-set-stuck",
            workload.ref(),
            "The template of %s has changed, but %s is still of the old revision %s and is not ready. The rollout %s, so the change never reaches it."
                .formatted(
                    workload.ref(),
                    pod.ref(),
                    revision(pod),
                    isOnDelete(workload)
                        ? "replaces no pod by itself (updateStrategy OnDelete)"
                        : "waits for that pod to be ready before it replaces any"),
            "Delete the pod, which then comes back from the new template: `kubectl delete %s`."
                .formatted(pod.ref().arguments()))
        .explains(pod.ref())
        .passing()
        .overriding();
  }
}
