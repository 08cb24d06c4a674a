package dev.slipway.doctor.rules.workloads;

import dev.slipway.core.json.Json;
import dev.slipway.core.text.Prose;
import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.graph.Cause;
import dev.slipway.doctor.graph.Notes;
import dev.slipway.doctor.graph.Rule;
import dev.slipway.doctor.rules.containers.ContainerCauses;
import dev.slipway.doctor.view.Cluster;
import dev.slipway.doctor.view.Jobs;
import dev.slipway.doctor.view.LastWords;
import dev.slipway.doctor.view.Pod;
import dev.slipway.doctor.view.Times;
import dev.slipway.kube.object.Condition;
import dev.slipway.kube.object.KubeObject;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Says which of its own limits made a Job give up, where nothing better explains its pods. */
final class FailedJobs implements Rule {
  @Override
  public void examine(Cluster cluster, Notes notes) {
    for (KubeObject job : cluster.all(Kinds.JOB)) {
      Jobs.failure(job).ifPresent(failure -> notes.cause(cause(cluster, job, failure)));
    }
  }

  private static Cause cause(Cluster cluster, KubeObject job, Condition failure) {
    Ref ref = Ref.of(job);
    Ref owner = cluster.topOwner(job);
    List<Pod> pods =
        cluster.children(ref).stream()
            .sorted(Comparator.comparing(Times::created).reversed())
            .map(Pod::new)
            .toList();
    boolean late = failure.reason().equals("DeadlineExceeded");
    String again =
        owner.equals(ref)
            ? "delete the Job with `kubectl delete %s` and create it again."
                .formatted(ref.arguments())
            : "wait for the next run, or start one with `kubectl -n %s create job NAME --from=%s`."
                .formatted(Prose.shell(owner.namespace()), Prose.shell("cronjob/" + owner.name()));
    return Cause.of(
            late ? "job-deadline-exceeded" : "job-gave-up",
            owner,
            "%s%s %s, and will not try again.%s"
                .formatted(
                    ref,
                    owner.equals(ref) ? "" : " of " + owner,
                    limit(job, failure),
                    pods.stream().flatMap(pod -> lastError(cluster, pod)).findFirst().orElse("")),
            (late ? "Raise activeDeadlineSeconds or speed up the work" : "Mend what makes it fail")
                + ", then "
                + again)
        .explains(ref)
        .explains(
            pods.stream()
                .map(Pod::ref)
                .filter(pod -> !ContainerCauses.of(cluster).explain(pod))
                .toList())
        .lastResort();
  }

  private static String limit(KubeObject job, Condition failure) {
    return switch (failure.reason()) {
      case "DeadlineExceeded" ->
          "was stopped at its deadline: it ran longer than its activeDeadlineSeconds of "
              + Json.number(job.spec().path("activeDeadlineSeconds"));
      case "BackoffLimitExceeded" ->
          "has used up its retries (backoffLimit %s)"
              .formatted(Json.number(job.spec().path("backoffLimit")));
      case "PodFailurePolicy" ->
          "was ended by its podFailurePolicy: " + Prose.quote(failure.message());
      case "FailedIndexes", "MaxFailedIndexesExceeded" ->
          "has used up its retries (backoffLimitPerIndex %s) for index %s"
              .formatted(
                  Json.number(job.spec().path("backoffLimitPerIndex")),
                  Json.text(job.status().path("failedIndexes")));
      default -> "has failed: " + Prose.quote(failure.message());
    };
  }

  private static Stream<String> lastError(Cluster cluster, Pod pod) {
    return pod.containers().stream()
        .flatMap(
            container ->
                container.crash(cluster.now()).stream()
                    .map(
                        exit ->
                            " Its %s last ended with exit code %s%s."
                                .formatted(
                                    container,
                                    exit.code(),
                                    LastWords.of(cluster.log(container))
                                        .map(line -> ", saying " + Prose.quote(line))
                                        .orElse(""))));
  }
}
