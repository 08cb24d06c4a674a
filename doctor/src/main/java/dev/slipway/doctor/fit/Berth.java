package dev.slipway.doctor.fit;

import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.PodRequests;
import dev.slipway.kube.object.Quantity;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** One node, and what the pods on it have taken. */
final class Berth {
  private final KubeObject node;
  private final Map<String, BigDecimal> allocatable;
  private final Map<String, BigDecimal> requested = new HashMap<>();
  private final Map<HostPort, KubeObject> ports = new LinkedHashMap<>();

  Berth(KubeObject node) {
    this.node = node;
    allocatable = Quantity.amounts(node.status().path("allocatable"));
  }

  /** A pod's requests, with the place that it takes itself. */
  static Map<String, BigDecimal> needs(KubeObject pod) {
    Map<String, BigDecimal> needs = new TreeMap<>(PodRequests.of(pod.spec()));
    needs.values().removeIf(amount -> amount.signum() == 0);
    needs.put("pods", BigDecimal.ONE);
    return needs;
  }

  KubeObject node() {
    return node;
  }

  void take(KubeObject pod) {
    needs(pod).forEach((resource, amount) -> requested.merge(resource, amount, BigDecimal::add));
    HostPort.of(pod.spec()).forEach(port -> ports.put(port, pod));
  }

  /** None on a planned node, whose capacity is unknown. */
  List<Obstacle> shortages(Map<String, BigDecimal> needs) {
    List<Obstacle> found = new ArrayList<>();
    if (!allocatable.isEmpty()) {
      needs.forEach(
          (resource, wanted) -> {
            BigDecimal all = allocatable.getOrDefault(resource, BigDecimal.ZERO);
            BigDecimal free = all.subtract(requested.getOrDefault(resource, BigDecimal.ZERO));
            if (wanted.compareTo(all) > 0) {
              found.add(new Obstacle.TooSmall(resource, wanted, all));
            } else if (wanted.compareTo(free) > 0) {
              found.add(new Obstacle.Full(resource, wanted, free.max(BigDecimal.ZERO), all));
            }
          });
    }
    return found;
  }

  List<Obstacle> clashes(List<HostPort> wanted) {
    if (wanted.isEmpty()) {
      return List.of();
    }
    return wanted.stream()
        .flatMap(
            port ->
                ports.entrySet().stream()
                    .filter(taken -> taken.getKey().clashesWith(port))
                    .<Obstacle>map(taken -> new Obstacle.PortTaken(port, taken.getValue())))
        .toList();
  }
}
