package dev.slipway.doctor.rules.traffic;

import dev.slipway.core.json.Json;
import dev.slipway.core.text.Prose;
import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.graph.Cause;
import dev.slipway.doctor.graph.Notes;
import dev.slipway.doctor.graph.Rule;
import dev.slipway.doctor.view.Cluster;
import dev.slipway.doctor.view.Container;
import dev.slipway.doctor.view.Jobs;
import dev.slipway.doctor.view.Pod;
import dev.slipway.doctor.view.Times;
import dev.slipway.kube.object.Condition;
import dev.slipway.kube.object.KubeObject;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds programs that ended because they ran before a Service was ready. */
final class EarlyCalls implements Rule {
  @Override
  public void examine(Cluster cluster, Notes notes) {
    for (FailedCall call : FailedCalls.in(cluster)) {
      if (call.failure() != Failure.ANSWERED && call.failure() != Failure.SCHEME) {
        call.service()
            .flatMap(
                service ->
                    call.container()
                        .crash(cluster.now())
                        .flatMap(exit -> cause(cluster, call, service, exit.started())))
            .ifPresent(cause -> notes.cause(cause.explains(call.pod().ref())));
      }
    }
  }

  private static Optional<Cause> cause(
      Cluster cluster, FailedCall call, KubeObject service, Instant attempt) {
    List<Pod> servers = Directory.of(cluster).behind(service);
    Optional<Instant> readySince =
        servers.stream()
            .filter(Pod::ready)
            .flatMap(pod -> Condition.find(pod.object(), "Ready").stream())
            .flatMap(ready -> Times.of(ready.lastTransitionTime()).stream())
            .min(Comparator.naturalOrder())
            .map(time -> Collections.max(List.of(time, Times.created(service))));
    if (servers.isEmpty()
        || Directory.selects(service, call.pod())
        || readySince.filter(attempt::isAfter).isPresent()) {
      return Optional.empty();
    }
    Optional<KubeObject> job =
        cluster
            .owner(call.pod().object())
            .filter(it -> it.is(Kinds.JOB))
            .flatMap(cluster::get)
            .filter(Jobs::hasFailed);
    if (job.isPresent()) {
      return lastAttempt(cluster, job.get(), call.pod())
          .filter(last -> readySince.filter(last::isAfter).isEmpty())
          .map(
              last ->
                  gaveUp(
                      job.get(),
                      Ref.of(service),
                      readySince.map(time -> Duration.between(last, time))));
    }
    return readySince
        .filter(_ -> !call.pod().finished() || !call.client().is(Kinds.POD))
        .map(
            _ ->
                Cause.of(
                        "started-before-service",
                        call.client(),
                        "%s last failed before %s was ready. It is ready now."
                            .formatted(call.client(), Ref.of(service)),
                        "Wait for the next attempt.")
                    .info()
                    .passing()
                    .unlessFaultUpstream());
  }

  /** A Job that still failed once the Service was up has another cause. */
  private static Optional<Instant> lastAttempt(Cluster cluster, KubeObject job, Pod any) {
    return Stream.concat(Stream.of(any), cluster.children(Ref.of(job)).stream().map(Pod::new))
        .flatMap(pod -> pod.containers().stream())
        .flatMap(container -> container.lastExit().stream())
        .map(Container.Exit::started)
        .max(Comparator.naturalOrder());
  }

  private static Cause gaveUp(KubeObject job, Ref service, Optional<Duration> lateBy) {
    Ref ref = Ref.of(job);
    String limit =
        Jobs.failure(job).filter(it -> it.reason().equals("DeadlineExceeded")).isPresent()
            ? "ran out of time (activeDeadlineSeconds "
                + job.spec().path("activeDeadlineSeconds")
                + ")"
            : "used up its retries (backoffLimit "
                + Json.number(job.spec().path("backoffLimit"))
                + ")";
    String today =
        lateBy
            .map(
                span ->
                    "The Service became ready "
                        + Prose.span(span)
                        + " after the last attempt began and is healthy now")
            .orElse("The Service's pods are still starting");
    return Cause.of(
            "job-ran-too-early",
            ref,
            "%s %s before %s, which it calls, had a ready endpoint. %s, but a failed Job never runs again by itself."
                .formatted(ref, limit, service, today),
            ("%s it again: `kubectl get %s -o json | jq 'del(.spec.selector, .spec.template.metadata.labels, .status)' | kubectl replace --force -f -`."
                    + " To prevent this, raise the limit or make it wait for the Service.")
                .formatted(
                    lateBy.isPresent() ? "Run" : "Once the Service is ready, run", ref.arguments()))
        .unlessFaultUpstream();
  }
}
