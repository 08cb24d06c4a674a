package dev.slipway.doctor.rules.symptoms;

import dev.slipway.core.json.Json;
import dev.slipway.core.text.Prose;
import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.graph.Notes;
import dev.slipway.doctor.graph.Rule;
import dev.slipway.doctor.graph.Symptom;
import dev.slipway.doctor.view.Cluster;
import dev.slipway.doctor.view.Container;
import dev.slipway.doctor.view.Event;
import dev.slipway.doctor.view.Jobs;
import dev.slipway.doctor.view.LastWords;
import dev.slipway.doctor.view.Liveness;
import dev.slipway.doctor.view.LogLine;
import dev.slipway.doctor.view.Node;
import dev.slipway.doctor.view.Pod;
import dev.slipway.doctor.view.Times;
import dev.slipway.doctor.view.Workload;
import dev.slipway.kube.object.Condition;
import dev.slipway.kube.object.KubeObject;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Says how each ailing pod suffers, and that it needs its node. */
public final class PodSymptoms implements Rule {
  /** Programs often end once or twice while what they need is starting. */
  private static final int ORDINARY_RESTARTS = 2;

  private static final Set<String> ON_ITS_WAY = Set.of("", "ContainerCreating", "PodInitializing");
  private static final int MOST_EVENTS = 3;
  private static final Duration STEADY = Duration.ofMinutes(1);
  private static final Duration SLOW_PULL = Duration.ofMinutes(20);

  @Override
  public void examine(Cluster cluster, Notes notes) {
    Map<Ref, Boolean> recoveredJobs = new HashMap<>();
    for (Pod pod : cluster.pods().ailing()) {
      if (!isLeftover(cluster, pod, recoveredJobs) && !isFinishing(cluster, pod)) {
        notes.symptom(symptom(cluster, pod));
        Ref node = Ref.of(Kinds.NODE, pod.node());
        if (!pod.node().isEmpty()
            && !pod.finished()
            && cluster.get(node).map(it -> new Node(it).mayHinder(pod)).orElse(true)) {
          notes.link(pod.ref(), node);
        }
      }
    }
  }

  /** A failed pod matters only as long as its owner is no better off. */
  private static boolean isLeftover(Cluster cluster, Pod pod, Map<Ref, Boolean> recoveredJobs) {
    Optional<Ref> owner = cluster.owner(pod.object());
    if (!pod.finished() || owner.isEmpty()) {
      // An owner that is no controller keeps its failed attempts as a record, as OpenShift does.
      return pod.finished()
          && Json.items(pod.object().metadata().path("ownerReferences"))
              .anyMatch(it -> Json.text(it.path("kind")).equals("ConfigMap"));
    }
    return owner.get().is(Kinds.JOB)
        ? recoveredJobs.computeIfAbsent(
            owner.get(),
            job -> cluster.get(job).filter(it -> hasRecovered(cluster, it)).isPresent())
        : cluster
            .get(cluster.topOwner(pod.object()))
            .map(Workload::new)
            .filter(
                workload -> !workload.ref().is(Kinds.POD) && workload.ready() < workload.wanted())
            .isEmpty();
  }

  /** Whether it is settled, or all that it runs now has run well for a while. */
  private static boolean hasRecovered(Cluster cluster, KubeObject job) {
    List<Pod> active =
        cluster.children(Ref.of(job)).stream()
            .map(Pod::new)
            .filter(pod -> !pod.finished())
            .toList();
    return Jobs.isSettled(cluster, job)
        || (!Jobs.hasFailed(job)
            && active.stream()
                .anyMatch(
                    pod ->
                        pod.ready()
                            && cluster.since(Times.created(pod.object())).compareTo(STEADY) > 0));
  }

  /** A pod that runs to completion stops being ready when its first container is done. */
  private static boolean isFinishing(Cluster cluster, Pod pod) {
    return !pod.finished()
        && pod.containers().stream().anyMatch(it -> !it.init() && it.completed())
        && pod.containers().stream()
            .allMatch(it -> it.completed() || (it.ready() && it.crash(cluster.now()).isEmpty()));
  }

  /** The time that its own spec grants it, or that a pull under way may take. */
  private static Duration allowance(Cluster cluster, Container container) {
    if (!container.running()) {
      boolean pulling =
          cluster.events(container.pod().ref()).stream()
              .filter(event -> event.concerns(container))
              .map(Event::reason)
              .toList()
              .equals(List.of("Pulling"));
      return pulling ? SLOW_PULL : Duration.ZERO;
    }
    JsonNode startup = container.spec().path("startupProbe");
    return Duration.ofSeconds(
        Json.number(startup.path("initialDelaySeconds"))
            + Json.number(startup.path("periodSeconds"))
                * Json.number(startup.path("failureThreshold"))
            + Json.number(container.spec().at("/readinessProbe/initialDelaySeconds")));
  }

  private static Symptom symptom(Cluster cluster, Pod pod) {
    Duration soFar =
        cluster.since(
            Condition.find(pod.object(), "Ready")
                .flatMap(ready -> Times.of(ready.lastTransitionTime()))
                .orElseGet(() -> Times.created(pod.object())));
    List<String> evidence = new ArrayList<>();
    cluster.events(pod.ref()).stream()
        .filter(Event::warning)
        .map(Event::toString)
        .distinct()
        .limit(MOST_EVENTS)
        .forEach(evidence::add);
    Optional<Container> worst = worst(cluster, pod);
    worst.ifPresent(container -> evidence.addAll(LastWords.tail(cluster.log(container))));
    Symptom symptom;
    if (pod.finished()) {
      symptom = failed(cluster, pod, worst);
    } else if (worst.isPresent() && !pod.node().isEmpty()) {
      symptom = ofContainer(cluster, worst.get(), soFar);
    } else {
      symptom =
          Symptom.waiting(
              pod.ref(), soFar, pod.node().isEmpty() ? "is not scheduled" : "is not ready");
    }
    return symptom.withEvidence(evidence);
  }

  private static Optional<Container> worst(Cluster cluster, Pod pod) {
    List<Container> containers = pod.containers();
    return Stream.of(
            containers.stream().filter(it -> it.crash(cluster.now()).isPresent()),
            containers.stream().filter(it -> !ON_ITS_WAY.contains(it.waitingReason())),
            containers.stream().filter(it -> !it.ready()),
            containers.stream().filter(it -> Liveness.fails(cluster, it)))
        .flatMap(Function.identity())
        .findFirst();
  }

  private static Symptom failed(Cluster cluster, Pod pod, Optional<Container> worst) {
    String message = Json.text(pod.object().status().path("message"));
    String text =
        "has failed"
            + (message.isEmpty()
                ? worst
                    .flatMap(
                        it ->
                            it.crash(cluster.now())
                                .map(exit -> ": its " + ending(cluster, it, exit)))
                    .orElse("")
                : ": " + Prose.quote(message));
    // One failed attempt of a Job that has more is ordinary.
    return cluster
        .owner(pod.object())
        .flatMap(cluster::get)
        .filter(owner -> Ref.of(owner).is(Kinds.JOB) && !Jobs.hasFailed(owner))
        .map(job -> Symptom.waiting(pod.ref(), cluster.since(Times.created(job)), text))
        .orElseGet(() -> Symptom.acute(pod.ref(), text));
  }

  private static Symptom ofContainer(Cluster cluster, Container container, Duration soFar) {
    Ref pod = container.pod().ref();
    Optional<Container.Exit> crash = container.crash(cluster.now());
    if (crash.isPresent()) {
      String text =
          "crashes (%s): its %s"
              .formatted(
                  Prose.count(container.restarts(), "restart"),
                  ending(cluster, container, crash.get()));
      return isLooping(cluster, container, crash.get())
          ? Symptom.acute(pod, text)
          : Symptom.waiting(pod, container.running() ? Duration.ZERO : soFar, text);
    }
    if (!ON_ITS_WAY.contains(container.waitingReason())) {
      return Symptom.acute(
          pod, "cannot start its %s (%s)".formatted(container, container.waitingReason()));
    }
    if (container.ready()) {
      return Symptom.waiting(
          pod, Duration.ZERO, "is ready, but its " + container + " fails its liveness probe");
    }
    String text;
    if (!container.running()) {
      text = "has not started its " + container;
    } else {
      text =
          container.init()
              ? "waits in its " + container
              : "runs, but its " + container + " is not ready";
    }
    return Symptom.waiting(
        pod, soFar.minus(allowance(cluster, container)), text + lastWords(cluster, container));
  }

  /** A run that is under way counts as failed once it repeats what the last one ended with. */
  private static boolean isLooping(Cluster cluster, Container container, Container.Exit exit) {
    if (container.restarts() != ORDINARY_RESTARTS || !container.running()) {
      return container.restarts() >= ORDINARY_RESTARTS;
    }
    Instant start = container.runningSince().orElse(exit.finished());
    Map<Boolean, List<LogLine>> byRun =
        cluster.log(container).stream()
            .collect(
                Collectors.partitioningBy(line -> line.time().filter(start::isBefore).isPresent()));
    Optional<String> before =
        LastWords.of(byRun.getOrDefault(false, List.of())).filter(LastWords::isComplaint);
    return before.isPresent()
        && before.equals(
            LastWords.tail(byRun.getOrDefault(true, List.of())).stream().reduce((_, last) -> last));
  }

  private static String ending(Cluster cluster, Container container, Container.Exit exit) {
    return container
        + (exit.reason().equals("OOMKilled")
            ? " ran out of memory"
            : " ended with exit code " + exit.code())
        + lastWords(cluster, container);
  }

  private static String lastWords(Cluster cluster, Container container) {
    return LastWords.of(cluster.log(container))
        .map(line -> ", saying " + Prose.quote(line))
        .orElse("");
  }
}
