package dev.slipway.fleet.place;

import dev.slipway.fleet.api.cluster.Cluster;
import dev.slipway.fleet.api.cluster.ClusterSpec;
import dev.slipway.fleet.api.cluster.ClusterSpec.ResourceModel;
import dev.slipway.fleet.api.cluster.ClusterStatus.Modeling;
import dev.slipway.fleet.api.cluster.ClusterStatus.NodeSummary;
import dev.slipway.fleet.api.cluster.ClusterStatus.ResourceSummary;
import dev.slipway.kube.object.Quantity;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Estimates how many more replicas fit on a cluster, from what it last reported. */
final class Capacity {
  private static final BigDecimal MOST = BigDecimal.valueOf(Integer.MAX_VALUE);

  private Capacity() {}

  static long free(Cluster cluster, Map<String, BigDecimal> perReplica) {
    ResourceSummary summary = cluster.status().resourceSummary();
    NodeSummary nodes = cluster.status().nodeSummary();
    if (summary == null || (nodes != null && nodes.totalNum() == 0)) {
      return 0;
    }
    Map<String, BigDecimal> byTotals = new HashMap<>(perReplica);
    byTotals.values().removeIf(request -> request.signum() <= 0);
    Map<String, BigDecimal> byNodes = new HashMap<>(byTotals);
    byNodes.keySet().retainAll(modelledResources(cluster, summary));
    byTotals.keySet().removeAll(byNodes.keySet());
    byTotals.put("pods", BigDecimal.ONE);

    long free = timesWithin(byTotals, name -> unused(summary, name));
    return byNodes.isEmpty() ? free : Math.min(free, onGradedNodes(cluster, summary, byNodes));
  }

  /** How many times the cluster's totals cover these requests, which are those of several pods. */
  static long sets(Cluster cluster, Map<String, BigDecimal> requests) {
    ResourceSummary summary = cluster.status().resourceSummary();
    return summary == null ? 0 : timesWithin(requests, name -> unused(summary, name));
  }

  private static Set<String> modelledResources(Cluster cluster, ResourceSummary summary) {
    if (summary.allocatableModelings().isEmpty()) {
      return Set.of();
    }
    return cluster.spec().resourceModels().stream()
        .flatMap(model -> model.ranges().stream())
        .map(ClusterSpec.Range::name)
        .collect(Collectors.toSet());
  }

  /** A replica must fit on one node, and a node is sure to have only its grade's minimum. */
  private static long onGradedNodes(
      Cluster cluster, ResourceSummary summary, Map<String, BigDecimal> requests) {
    long free = 0;
    for (ResourceModel model : cluster.spec().resourceModels()) {
      Map<String, String> least = new HashMap<>();
      model.ranges().forEach(range -> least.put(range.name(), range.min()));
      long perNode = timesWithin(requests, name -> amount(least, name));
      for (Modeling nodes : summary.allocatableModelings()) {
        if (nodes.grade() == model.grade()) {
          free = Math.clamp(free + perNode * nodes.count(), 0, Integer.MAX_VALUE);
        }
      }
    }
    return free;
  }

  /** How many times the requests fit into what is available of each resource. */
  static long timesWithin(
      Map<String, BigDecimal> requests, Function<String, BigDecimal> available) {
    BigDecimal times = MOST;
    for (Map.Entry<String, BigDecimal> request : requests.entrySet()) {
      times =
          times.min(
              available.apply(request.getKey()).divide(request.getValue(), 0, RoundingMode.FLOOR));
    }
    return times.max(BigDecimal.ZERO).longValue();
  }

  private static BigDecimal unused(ResourceSummary summary, String resource) {
    return amount(summary.allocatable(), resource)
        .subtract(amount(summary.allocated(), resource))
        .subtract(amount(summary.allocating(), resource));
  }

  static BigDecimal amount(Map<String, String> quantities, String resource) {
    return Quantity.parse(quantities.getOrDefault(resource, "0")).orElse(BigDecimal.ZERO);
  }
}
