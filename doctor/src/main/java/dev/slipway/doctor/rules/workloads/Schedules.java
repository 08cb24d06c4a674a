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
import dev.slipway.doctor.view.Event;
import dev.slipway.doctor.view.Times;
import dev.slipway.doctor.view.Workload;
import dev.slipway.kube.object.KubeObject;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** Jobs and CronJobs that do not start. */
final class Schedules implements Rule {
  /** The controller looks this often, so it can miss any shorter deadline. */
  private static final int SHORTEST_DEADLINE = 10;

  @Override
  public void examine(Cluster cluster, Notes notes) {
    for (Workload workload : cluster.workloads()) {
      if (workload.isBatch() && Json.isTrue(workload.object().spec().path("suspend"))) {
        Cause cause = suspended(workload.ref());
        notes.cause(cause.explains(workload.ref()));
        notes.cause(cause.info().always());
      } else if (workload.ref().is(Kinds.CRON_JOB)) {
        blocked(cluster, workload.object(), notes);
        missed(cluster, workload.object()).ifPresent(notes::cause);
      }
    }
  }

  private static Cause suspended(Ref ref) {
    return Cause.of(
            "job-suspended",
            ref,
            ref + " is suspended (spec.suspend: true), so it starts no pods.",
            "If that is not meant: `kubectl patch %s -p '{\"spec\":{\"suspend\":false}}'`."
                .formatted(ref.arguments()))
        .passing();
  }

  /** Skipping runs is what Forbid is for, so it is trouble only behind a run that is stuck. */
  private static void blocked(Cluster cluster, KubeObject cronJob, Notes notes) {
    Ref ref = Ref.of(cronJob);
    if (!Json.text(cronJob.spec().path("concurrencyPolicy")).equals("Forbid")) {
      return;
    }
    for (JsonNode active : cronJob.status().path("active")) {
      Ref run = Ref.of(Kinds.JOB, cronJob.namespace(), Json.text(active.path("name")));
      Instant started = cluster.get(run).map(Times::created).orElse(cluster.now());
      if (since(cluster, ref, "JobAlreadyActive", started).isEmpty()) {
        continue;
      }
      Cause cause =
          Cause.of(
                  "cron-job-blocked",
                  ref,
                  "%s skips its runs: it has concurrencyPolicy Forbid, and %s is still active after %s."
                      .formatted(ref, run, Prose.span(cluster.since(started))),
                  "If that run is stuck, end it with `kubectl delete %s`, and set activeDeadlineSeconds in the jobTemplate."
                      .formatted(run.arguments()))
              .passing();
      if (cluster.since(started).compareTo(usualRun(cluster, ref)) > 0) {
        notes.symptom(Symptom.acute(ref, "skips its runs behind " + run));
        notes.cause(cause.warning().explains(ref).lastResort());
      } else {
        notes.cause(cause.info().always());
      }
    }
  }

  /** Thrice its longest success, or an hour for one that has had none. */
  private static Duration usualRun(Cluster cluster, Ref cronJob) {
    return cluster.children(cronJob).stream()
        .flatMap(
            run ->
                Times.of(run.status().path("completionTime")).stream()
                    .map(end -> Duration.between(Times.created(run), end).multipliedBy(3)))
        .max(Comparator.naturalOrder())
        .orElse(Duration.ofHours(1));
  }

  private static Optional<Cause> missed(Cluster cluster, KubeObject cronJob) {
    Ref ref = Ref.of(cronJob);
    JsonNode deadline = cronJob.spec().path("startingDeadlineSeconds");
    Instant lastRun = Times.of(cronJob.status().path("lastScheduleTime")).orElse(Instant.EPOCH);
    if (!deadline.isNumber() || !cronJob.status().path("active").isEmpty()) {
      return Optional.empty();
    }
    return since(cluster, ref, "MissSchedule", lastRun)
        .map(
            event ->
                Cause.of(
                        "cron-job-missed",
                        ref,
                        "%s has missed its schedule: a run must start within its startingDeadlineSeconds of %s."
                            .formatted(ref, deadline),
                        "Raise startingDeadlineSeconds, to %s at the least, or remove it: `kubectl edit %s`."
                            .formatted(
                                Math.max(SHORTEST_DEADLINE, 2 * Json.number(deadline)),
                                ref.arguments()))
                    .withEvidence(List.of(event.message()))
                    .warning()
                    .passing()
                    .always());
  }

  private static Optional<Event> since(Cluster cluster, Ref ref, String reason, Instant time) {
    return cluster.events(ref).stream()
        .filter(
            event ->
                event.reason().equals(reason)
                    && event.last().isAfter(time.plusSeconds(SHORTEST_DEADLINE)))
        .findFirst();
  }
}
