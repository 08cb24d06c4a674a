package dev.slipway.doctor.rules.scheduling;

import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.fit.Judgement;
import dev.slipway.doctor.fit.Obstacle;
import dev.slipway.doctor.graph.Cause;
import dev.slipway.doctor.view.Cluster;
import dev.slipway.doctor.view.Pod;
import dev.slipway.kube.object.KubeObject;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** A pod that fits no node, with the words that all explanations of that share. */
record Stuck(Cluster cluster, Pod pod, Judgement judgement, Map<String, Obstacle> stoppers) {
  private static final int MOST_CLAUSES = 3;

  Stuck(Cluster cluster, Pod pod, Judgement judgement) {
    this(cluster, pod, judgement, judgement.nearest());
  }

  Ref owner() {
    return cluster.topOwner(pod.object());
  }

  /** The nodes that come nearest to fitting. */
  List<KubeObject> nearest() {
    return stoppers.keySet().stream()
        .flatMap(name -> cluster.get(Ref.of(Kinds.NODE, name)).stream())
        .toList();
  }

  List<String> nearestNames() {
    return List.copyOf(stoppers.keySet());
  }

  <T extends Obstacle> List<T> obstacles(Class<T> type) {
    return stoppers.values().stream().filter(type::isInstance).map(type::cast).toList();
  }

  /** What stops the nearest nodes. */
  String reasons() {
    return clauses(stoppers);
  }

  /** The message is followed by why the remaining nodes are no way out. */
  Cause cause(String code, String message, String fix) {
    Map<String, Obstacle> others = judgement.deepest();
    others.keySet().removeAll(stoppers.keySet());
    others.values().removeIf(Obstacle.NotNamed.class::isInstance);
    return Cause.of(
        code,
        owner(),
        message + (others.isEmpty() ? "" : " Of the other nodes, " + clauses(others) + "."),
        fix);
  }

  private static String clauses(Map<String, Obstacle> obstacles) {
    return Judgement.clauses(obstacles).stream()
        .limit(MOST_CLAUSES)
        .collect(Collectors.joining("; "));
  }

  /** The end of a fix. */
  String edit() {
    return owner().is(Kinds.POD) || owner().is(Kinds.JOB)
        ? ", and create %s again.".formatted(owner())
        : ": `kubectl edit %s`.".formatted(owner().arguments());
  }
}
