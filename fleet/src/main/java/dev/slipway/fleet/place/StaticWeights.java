package dev.slipway.fleet.place;

import dev.slipway.fleet.api.cluster.Cluster;
import dev.slipway.fleet.api.policy.ClusterChoice;
import dev.slipway.fleet.api.policy.ReplicaScheduling;
import dev.slipway.fleet.api.policy.ReplicaScheduling.StaticWeight;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A {@code staticWeightList}, whose entries that name clusters are looked at for those alone. */
final class StaticWeights {
  private record Entry(ClusterChoice target, long weight) {}

  private final Map<String, List<Entry>> byName = new HashMap<>();
  private final List<Entry> nameless = new ArrayList<>();

  StaticWeights(List<StaticWeight> listed) {
    for (StaticWeight each : listed) {
      Entry entry = new Entry(HashedNames.in(each.targetCluster()), each.weight());
      List<String> names = each.targetCluster().clusterNames();
      names.forEach(name -> byName.computeIfAbsent(name, _ -> new ArrayList<>()).add(entry));
      if (names.isEmpty()) {
        nameless.add(entry);
      }
    }
  }

  /** Empty unless the request's replicas are divided by such weights. */
  static StaticWeights of(Request request) {
    ReplicaScheduling scheduling = request.placement().replicaScheduling();
    ReplicaScheduling.Weights weights = scheduling == null ? null : scheduling.weightPreference();
    return new StaticWeights(
        weights == null || Strategy.of(request) != Strategy.STATIC
            ? List.of()
            : weights.staticWeightList());
  }

  /** The highest that matches, or 0. */
  long on(Cluster cluster) {
    return Math.max(
        highest(nameless, cluster),
        highest(byName.getOrDefault(cluster.name(), List.of()), cluster));
  }

  private static long highest(List<Entry> entries, Cluster cluster) {
    long highest = 0;
    for (Entry entry : entries) {
      if (entry.weight > highest && entry.target.matches(cluster)) {
        highest = entry.weight;
      }
    }
    return highest;
  }
}
