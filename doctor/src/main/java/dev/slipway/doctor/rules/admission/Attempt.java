package dev.slipway.doctor.rules.admission;

import dev.slipway.core.json.Json;
import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.graph.Cause;
import dev.slipway.doctor.view.Cluster;
import dev.slipway.doctor.view.Event;
import dev.slipway.doctor.view.Jobs;
import dev.slipway.doctor.view.Pod;
import dev.slipway.doctor.view.Times;
import dev.slipway.doctor.view.Workload;
import dev.slipway.kube.object.Condition;
import dev.slipway.kube.object.KubeObject;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * A controller that lacks a pod, or something that a pod needs first.
 *
 * @param maker such as a ReplicaSet
 * @param workload what the user edits, such as its Deployment
 * @param refusal the API server's latest answer, which may be out of date; "" if none is on record
 */
record Attempt(Workload maker, Ref workload, String refusal, Instant refused) {
  /** A controller that works has made its first pod by then. */
  private static final Duration FIRST_POD = Duration.ofSeconds(15);

  private static final Set<String> REFUSED = Set.of("FailedCreate", "ReplicaSetCreateError");

  private record All(List<Attempt> attempts) {}

  static List<Attempt> all(Cluster cluster) {
    return cluster.derived(All.class, Attempt::find).attempts();
  }

  private static All find(Cluster cluster) {
    return new All(
        Stream.of(
                Kinds.REPLICA_SET,
                Kinds.REPLICATION_CONTROLLER,
                Kinds.STATEFUL_SET,
                Kinds.DAEMON_SET,
                Kinds.JOB,
                Kinds.CRON_JOB,
                Kinds.DEPLOYMENT)
            .flatMap(kind -> cluster.all(kind).stream())
            .map(Workload::new)
            .filter(maker -> !maker.object().terminating() && isShort(cluster, maker))
            .flatMap(maker -> of(cluster, maker).stream())
            .toList());
  }

  private static Optional<Attempt> of(Cluster cluster, Workload maker) {
    Ref workload = cluster.topOwner(maker.object());
    List<Event> events = cluster.events(maker.ref());
    Instant succeeded =
        events.stream()
            .filter(it -> it.reason().equals("SuccessfulCreate"))
            .map(Event::last)
            .findFirst()
            .orElse(Instant.MIN);
    // Events come first: the condition keeps its first message when the reason changes.
    return events.stream()
        .filter(it -> REFUSED.contains(it.reason()) && !it.last().isBefore(succeeded))
        .findFirst()
        .map(it -> new Attempt(maker, workload, it.message(), it.last()))
        .or(
            () ->
                complaint(maker)
                    .map(
                        it ->
                            new Attempt(
                                maker,
                                workload,
                                it.message(),
                                Times.of(it.lastTransitionTime()).orElse(Instant.EPOCH))))
        .or(
            () ->
                Optional.of(new Attempt(maker, workload, "", Instant.EPOCH))
                    .filter(it -> it.hasNothingToShow(cluster)));
  }

  private static Optional<Condition> complaint(Workload maker) {
    return maker.ref().is(Kinds.DEPLOYMENT)
        ? Condition.find(maker.object(), "Progressing").filter(it -> REFUSED.contains(it.reason()))
        : Condition.find(maker.object(), "ReplicaFailure").filter(Condition::holds);
  }

  private boolean hasNothingToShow(Cluster cluster) {
    return !maker.ref().is(Kinds.CRON_JOB)
        && cluster.knows(Kinds.POD, namespace())
        && cluster.children(maker.ref()).stream().noneMatch(it -> Ref.of(it).is(Kinds.POD))
        && cluster.since(Times.created(maker.object())).compareTo(FIRST_POD) > 0;
  }

  private static boolean isShort(Cluster cluster, Workload maker) {
    KubeObject object = maker.object();
    boolean suspended = Json.isTrue(object.spec().path("suspend"));
    return switch (maker.ref().kind()) {
      case "Deployment" -> complaint(maker).isPresent();
      case "CronJob" -> !suspended;
      case "Job" ->
          !suspended
              && !Jobs.hasFailed(object)
              && !Jobs.hasSucceeded(object)
              && Json.number(object.status().path("active")) == 0;
      default ->
          cluster.children(maker.ref()).stream()
                  .filter(child -> Ref.of(child).is(Kinds.POD) && !new Pod(child).finished())
                  .filter(pod -> !pod.terminating() || maker.ref().is(Kinds.STATEFUL_SET))
                  .count()
              < maker.wanted();
    };
  }

  String namespace() {
    return workload.namespace();
  }

  JsonNode podSpec() {
    return maker.podSpec();
  }

  List<JsonNode> containers() {
    return Stream.of("initContainers", "containers")
        .flatMap(field -> Json.items(podSpec().path(field)))
        .toList();
  }

  boolean says(String words) {
    return refusal.contains(words);
  }

  /** What follows these words in the refusal; "" if they are not there. */
  String after(String words) {
    int at = refusal.indexOf(words);
    return at < 0 ? "" : refusal.substring(at + words.length());
  }

  /** The name that follows these words, up to its closing quote or the like. */
  String nameAfter(String words) {
    return after(words).split("[\"',: ]", 2)[0];
  }

  /** The refusal without the words that lead up to the reason. */
  String reason() {
    return Stream.of("is forbidden: ", "is invalid: ", "Error creating: ", "error: ")
        .map(this::after)
        .filter(rest -> !rest.isEmpty())
        .findFirst()
        .orElse(refusal);
  }

  /** What is refused, in the plural. */
  String things() {
    return switch (maker.ref().kind()) {
      case "CronJob" -> "Jobs";
      case "Deployment" -> "ReplicaSets";
      default ->
          says("persistentvolumeclaims \"") || says("PersistentVolumeClaim \"")
              ? "PersistentVolumeClaims"
              : "pods";
    };
  }

  String edit() {
    return "`kubectl edit "
        + workload.arguments()
        + "`"
        + (workload.is(Kinds.JOB)
            ? "; a Job's template cannot change, so delete it and create it again"
            : "");
  }

  Cause cause(String code, String message, String fix) {
    return blaming(workload, code, message, fix);
  }

  Cause blaming(Ref culprit, String code, String message, String fix) {
    return Cause.of(code, culprit, message, fix)
        .explains(maker.ref())
        .withEvidence(refusal.isEmpty() ? List.of() : List.of(refusal));
  }
}
