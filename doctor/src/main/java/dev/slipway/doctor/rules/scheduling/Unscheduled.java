package dev.slipway.doctor.rules.scheduling;

import dev.slipway.core.json.Json;
import dev.slipway.core.text.Prose;
import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.fit.Claims;
import dev.slipway.doctor.fit.Fit;
import dev.slipway.doctor.fit.Obstacle;
import dev.slipway.doctor.fit.Taint;
import dev.slipway.doctor.graph.Cause;
import dev.slipway.doctor.graph.Notes;
import dev.slipway.doctor.graph.Rule;
import dev.slipway.doctor.graph.Symptom;
import dev.slipway.doctor.view.Cluster;
import dev.slipway.doctor.view.Node;
import dev.slipway.doctor.view.Pod;
import dev.slipway.doctor.view.Times;
import dev.slipway.kube.object.Condition;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Judges each pod that has no node against all nodes, and names what stands in the way. */
final class Unscheduled implements Rule {
  private static final Ref SCHEDULER = new Ref("Component", "", "kube-scheduler");

  /** A scheduler that runs has answered by then. */
  private static final Duration FIRST_ANSWER = Duration.ofSeconds(10);

  /** An autoscaler gives a node up after this long. */
  private static final Duration NEW_NODE = Duration.ofMinutes(15);

  private static final List<Ref> AUTOSCALER_SIGNS =
      List.of(
          Ref.of(Kinds.CONFIG_MAP, "kube-system", "cluster-autoscaler-status"),
          Ref.of(Kinds.CRD, "nodepools.karpenter.sh"));

  @Override
  public void examine(Cluster cluster, Notes notes) {
    Map<List<Object>, List<Pod>> alike = new LinkedHashMap<>();
    for (Pod pod : cluster.pods().on("")) {
      if (!pod.finished() && !pod.phase().equals("Running") && !pod.object().terminating()) {
        Optional<Cause> waiting =
            gated(cluster, pod)
                .or(() -> unserved(cluster, pod))
                .or(() -> roomIsComing(cluster, pod));
        waiting.ifPresentOrElse(
            cause -> notes.cause(cause.explains(pod.ref())),
            () -> alike.computeIfAbsent(likeness(cluster, pod), _ -> new ArrayList<>()).add(pod));
      }
    }
    if (!alike.isEmpty() && cluster.knows(Kinds.NODE, "")) {
      Fit fit = new Fit(cluster.all(Kinds.NODE), cluster.all(Kinds.POD), cluster::get);
      alike
          .values()
          .forEach(
              pods ->
                  explain(
                      new Stuck(cluster, pods.getFirst(), fit.judge(pods.getFirst().object())),
                      pods,
                      notes));
    }
  }

  /** Pods that agree in this get the same judgement. */
  private static List<Object> likeness(Cluster cluster, Pod pod) {
    return List.of(
        cluster.owner(pod.object()).orElse(pod.ref()),
        pod.object().label("controller-revision-hash"),
        pod.spec().path("affinity"),
        Claims.of(pod.object()));
  }

  private static void explain(Stuck stuck, List<Pod> pods, Notes notes) {
    List<Ref> refs = pods.stream().map(Pod::ref).toList();
    if (!stuck.judgement().fitting().isEmpty()) {
      pods.stream().filter(Unscheduled::isUntried).forEach(pod -> notes.link(pod.ref(), SCHEDULER));
      return;
    }
    List<Ref> unwell = unwell(stuck);
    refs.forEach(pod -> unwell.forEach(node -> notes.link(pod, node)));
    Cause cause = cause(stuck).explains(refs);
    if (isPlaceholder(stuck)
        || unwell.stream().anyMatch(node -> isJoining(stuck.cluster(), node))) {
      cause = cause.info().passing();
    }
    notes.cause(unwell.isEmpty() ? cause : cause.lastResort().passing());
  }

  /** A pod that only keeps spare room, and waits by design whenever real ones have taken that. */
  private static boolean isPlaceholder(Stuck stuck) {
    return Json.number(stuck.pod().spec().path("priority")) < 0
        && !stuck.obstacles(Obstacle.Full.class).isEmpty()
        && stuck.pod().containers().stream().allMatch(it -> it.image().contains("pause"));
  }

  private static boolean isJoining(Cluster cluster, Ref node) {
    return cluster.get(node).filter(it -> new Node(it).isJoining(cluster)).isPresent();
  }

  /** The nodes that would take the pod if they were well. */
  private static List<Ref> unwell(Stuck stuck) {
    return stuck.judgement().byNode().entrySet().stream()
        .filter(
            node ->
                node.getValue().stream()
                    .allMatch(
                        it -> it instanceof Obstacle.Tainted(Taint taint) && taint.tellsOfHealth()))
        .map(node -> Ref.of(Kinds.NODE, node.getKey()))
        .toList();
  }

  private static Cause cause(Stuck stuck) {
    Optional<Obstacle> first = stuck.stoppers().values().stream().findFirst();
    if (first.isEmpty()) {
      return Cause.of(
              "no-nodes",
              Ref.of(Kinds.NODE, "(none)"),
              "The cluster has no node, so no pod can be scheduled.",
              "Add a node or scale up a node group. If machines should have joined, read `journalctl -u kubelet` on one.")
          .passing();
    }
    return switch (first.get()) {
      case Obstacle.NotNamed it -> Wishes.missingNode(stuck, it);
      case Obstacle.Unmatched it -> Wishes.label(stuck, it);
      case Obstacle.NoDomain it -> Wishes.topologyKey(stuck, it);
      case Obstacle.VolumeElsewhere it -> Wishes.volume(stuck, it);
      case Obstacle.NoCompanion it -> Wishes.companion(stuck, it);
      case Obstacle.Tainted it -> Wishes.taint(stuck, it.taint());
      case Obstacle.Cordoned _ -> Room.cordoned(stuck);
      case Obstacle.TooSmall it -> Room.tooLarge(stuck, it);
      case Obstacle.Full it -> Room.full(stuck, it);
      case Obstacle.ClaimInUse it -> Rivals.claim(stuck, it);
      case Obstacle.PortTaken it -> Rivals.port(stuck, it);
      case Obstacle.Repelled it -> Rivals.antiAffinity(stuck, it);
      case Obstacle.Skewed it -> Rivals.spread(stuck, it);
    };
  }

  private static boolean isUntried(Pod pod) {
    return Condition.find(pod.object(), "PodScheduled").isEmpty();
  }

  private static Optional<Cause> gated(Cluster cluster, Pod pod) {
    List<String> gates =
        Json.items(pod.spec().path("schedulingGates"))
            .map(gate -> Json.text(gate.path("name")))
            .toList();
    if (gates.isEmpty()) {
      return Optional.empty();
    }
    Ref owner = cluster.topOwner(pod.object());
    Cause cause =
        Cause.of(
                "scheduling-gated",
                owner,
                "%s has the scheduling gate %s in spec.schedulingGates, and no scheduler looks at its pods until something removes that."
                    .formatted(owner, Prose.list(gates)),
                "Check the controller that should lift the gate. If there is none, take schedulingGates out of %s."
                    .formatted(owner))
            .passing();
    boolean queued = gates.stream().allMatch(gate -> gate.startsWith("kueue.x-k8s.io/"));
    return Optional.of(
        queued || age(cluster, pod).compareTo(FIRST_ANSWER) < 0 ? cause.info() : cause.warning());
  }

  private static Optional<Cause> unserved(Cluster cluster, Pod pod) {
    String name = Json.text(pod.spec().path("schedulerName"));
    if (name.isEmpty()
        || name.equals("default-scheduler")
        || !isUntried(pod)
        || pod.object().status().has("nominatedNodeName")
        || age(cluster, pod).compareTo(FIRST_ANSWER) < 0) {
      return Optional.empty();
    }
    Ref owner = cluster.topOwner(pod.object());
    return Optional.of(
        Cause.of(
                "scheduler-missing",
                owner,
                "%s sets schedulerName %s, and no scheduler of that name has looked at its pod in %s: none is installed or running. The default scheduler ignores such pods."
                    .formatted(owner, name, Prose.span(age(cluster, pod))),
                "Remove schedulerName from %s to use default-scheduler, or install and start the scheduler %s."
                    .formatted(owner, name))
            .passing());
  }

  private static Optional<Cause> roomIsComing(Cluster cluster, Pod pod) {
    String nominated = Json.text(pod.object().status().path("nominatedNodeName"));
    Ref owner = cluster.topOwner(pod.object());
    if (nominated.isEmpty() && !nodeIsComing(cluster, pod)) {
      return Optional.empty();
    }
    return Optional.of(
        Cause.of(
                "room-is-coming",
                owner,
                "%s waits while %s."
                    .formatted(
                        owner,
                        nominated.isEmpty()
                            ? "an autoscaler looks for a new node"
                            : "room is made for it on " + nominated),
                "Look again in a few minutes.")
            .info()
            .passing());
  }

  private static boolean nodeIsComing(Cluster cluster, Pod pod) {
    return cluster.events(pod.ref()).stream()
        .filter(
            event ->
                List.of("TriggeredScaleUp", "Nominated", "NotTriggerScaleUp", "FailedScaleUp")
                    .contains(event.reason()))
        .findFirst()
        .map(
            event ->
                List.of("TriggeredScaleUp", "Nominated").contains(event.reason())
                    && cluster.since(event.last()).compareTo(NEW_NODE) < 0)
        .orElseGet(
            () ->
                age(cluster, pod).compareTo(Symptom.PATIENCE) < 0
                    && AUTOSCALER_SIGNS.stream().anyMatch(sign -> cluster.get(sign).isPresent()));
  }

  private static Duration age(Cluster cluster, Pod pod) {
    return cluster.since(Times.created(pod.object()));
  }
}
