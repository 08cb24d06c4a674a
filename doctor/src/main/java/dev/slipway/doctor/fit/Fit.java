package dev.slipway.doctor.fit;

import dev.slipway.core.json.Json;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.kube.object.KubeObject;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * Nodes with the pods on them, against which further pods are judged. Unlike the scheduler it does
 * not stop at a node's first obstacle, since the cause may be any of them.
 */
public final class Fit {
  private final Map<String, Berth> berths = new TreeMap<>();
  private final Function<Ref, Optional<KubeObject>> objects;
  private final Residents residents;

  /**
   * Pods that have no node, or have ended, take no room.
   *
   * @param nodes one without {@code status.allocatable} has room for any request
   * @param objects finds namespaces, claims, volumes and classes; what it lacks is no obstacle
   */
  public Fit(
      List<KubeObject> nodes, List<KubeObject> pods, Function<Ref, Optional<KubeObject>> objects) {
    this.objects = objects;
    residents = new Residents(objects);
    nodes.forEach(node -> berths.put(node.name(), new Berth(node)));
    pods.stream()
        .filter(
            pod -> !List.of("Succeeded", "Failed").contains(Json.text(pod.status().path("phase"))))
        .forEach(pod -> place(pod, Json.text(pod.spec().path("nodeName"))));
  }

  /** Counts the pod as running on that node, whether or not it fits. */
  public void place(KubeObject pod, String node) {
    Berth berth = berths.get(node);
    if (berth != null) {
      berth.take(pod);
      residents.add(pod, berth.node());
    }
  }

  public Judgement judge(KubeObject pod) {
    List<Filter> filters = new ArrayList<>();
    filters.add(new NodeChoice(pod.spec()));
    filters.add(node -> taints(node, pod.spec()));
    filters.addAll(Claims.filters(pod, objects, residents));
    filters.add(new Neighbours(pod, residents));
    filters.addAll(Spread.of(pod, berths.values().stream().map(Berth::node).toList(), residents));
    Map<String, BigDecimal> needs = Berth.needs(pod);
    List<HostPort> ports = HostPort.of(pod.spec());
    Map<String, List<Obstacle>> byNode = new LinkedHashMap<>();
    berths.forEach(
        (name, berth) -> {
          List<Obstacle> found = new ArrayList<>();
          filters.forEach(filter -> found.addAll(filter.at(berth.node())));
          found.addAll(berth.shortages(needs));
          found.addAll(berth.clashes(ports));
          byNode.put(name, found);
        });
    return new Judgement(byNode);
  }

  private static List<Obstacle> taints(KubeObject node, JsonNode podSpec) {
    if (!node.spec().has("taints") && !node.spec().has("unschedulable")) {
      return List.of();
    }
    Stream<Taint> cordon =
        Stream.of(Taint.CORDON)
            .filter(
                it -> Json.isTrue(node.spec().path("unschedulable")) && !it.isToleratedBy(podSpec));
    return Stream.concat(cordon, Taint.barring(node, podSpec).stream())
        .distinct()
        .<Obstacle>map(
            it -> it.equals(Taint.CORDON) ? new Obstacle.Cordoned() : new Obstacle.Tainted(it))
        .toList();
  }
}
