package dev.slipway.doctor.rules.symptoms;

import dev.slipway.core.json.Json;
import dev.slipway.core.text.Prose;
import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.graph.Notes;
import dev.slipway.doctor.graph.Rule;
import dev.slipway.doctor.graph.Symptom;
import dev.slipway.doctor.view.Cluster;
import dev.slipway.doctor.view.Event;
import dev.slipway.doctor.view.Jobs;
import dev.slipway.doctor.view.Pod;
import dev.slipway.doctor.view.Times;
import dev.slipway.doctor.view.Workload;
import dev.slipway.kube.object.Condition;
import dev.slipway.kube.object.KubeObject;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Notes workloads that are short of pods and Jobs that fail, and links each to its pods. */
public final class WorkloadSymptoms implements Rule {
  @Override
  public void examine(Cluster cluster, Notes notes) {
    for (Pod pod : cluster.pods().ailing()) {
      cluster.owner(pod.object()).ifPresent(owner -> notes.link(owner, pod.ref()));
    }
    for (Workload workload : cluster.workloads()) {
      cluster.children(workload.ref()).stream()
          .map(Ref::of)
          .filter(child -> !child.is(Kinds.POD))
          .forEach(child -> notes.link(workload.ref(), child));
      if (!workload.isBatch() && !workload.object().terminating()) {
        shortage(cluster, workload).ifPresent(notes::symptom);
      }
    }
    for (KubeObject job : cluster.all(Kinds.JOB)) {
      if (!Jobs.isSettled(cluster, job) && !job.terminating()) {
        ofJob(cluster, job).ifPresent(notes::symptom);
      }
    }
  }

  private static Optional<Symptom> shortage(Cluster cluster, Workload workload) {
    KubeObject object = workload.object();
    List<Condition> complaints =
        Stream.concat(
                Condition.find(object, "ReplicaFailure").filter(Condition::holds).stream(),
                Condition.find(object, "Progressing")
                    .filter(it -> it.status().equals("False"))
                    .stream())
            .toList();
    boolean tooFew = workload.ready() < workload.wanted();
    if (!tooFew && (complaints.isEmpty() || workload.wanted() == 0)) {
      return Optional.empty();
    }
    String text =
        tooFew
            ? "has %s of %s ready"
                .formatted(workload.ready(), Prose.count(workload.wanted(), "pod"))
            : "cannot finish its rollout";
    return Optional.of(
        complaints.isEmpty()
            ? Symptom.waiting(workload.ref(), cluster.since(lastChange(cluster, workload)), text)
            : Symptom.acute(workload.ref(), text)
                .withEvidence(complaints.stream().map(Condition::message).toList()));
  }

  /** A workload has no time of its own for this: its latest sign of life stands in. */
  private static Instant lastChange(Cluster cluster, Workload workload) {
    return Stream.of(
            Json.items(workload.object().status().path("conditions"))
                .flatMap(condition -> Times.of(condition.path("lastTransitionTime")).stream()),
            cluster.pods().of(workload.ref()).stream().map(pod -> Times.created(pod.object())),
            cluster.events(workload.ref()).stream()
                .filter(event -> !event.warning())
                .map(Event::last))
        .flatMap(Function.identity())
        .max(Comparator.naturalOrder())
        .orElseGet(() -> Times.created(workload.object()));
  }

  private static Optional<Symptom> ofJob(Cluster cluster, KubeObject job) {
    Ref ref = Ref.of(job);
    Optional<Condition> failure = Jobs.failure(job);
    if (failure.isPresent()) {
      return Optional.of(
          Symptom.acute(ref, "has given up: " + Prose.quote(failure.get().message())));
    }
    boolean idle =
        Stream.of("active", "failed", "succeeded")
                .allMatch(count -> Json.number(job.status().path(count)) == 0)
            && !Json.isTrue(job.spec().path("suspend"))
            && !job.spec().path("parallelism").toString().equals("0");
    return idle
        ? Optional.of(
            Symptom.waiting(ref, cluster.since(Times.created(job)), "has no pod")
                .withEvidence(cluster.events(ref).stream().limit(1).map(Event::toString).toList()))
        : Optional.empty();
  }
}
