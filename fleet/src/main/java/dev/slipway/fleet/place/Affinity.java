package dev.slipway.fleet.place;

import dev.slipway.fleet.api.cluster.Cluster;
import dev.slipway.fleet.api.policy.ClusterAffinity;
import dev.slipway.fleet.api.policy.ClusterChoice;
import dev.slipway.fleet.api.policy.Placement;
import dev.slipway.fleet.api.policy.Placement.AffinityGroup;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;

/**
 * One choice of clusters to try.
 *
 * @param name "" unless it is one of {@code clusterAffinities}
 * @param tiers the choice itself, then those that take its overflow
 */
record Affinity(String name, List<ClusterChoice> tiers) {
  private static final ClusterChoice ALL = new ClusterAffinity(List.of(), List.of(), null, null);

  /** All that the placement offers, in order. */
  static List<Affinity> of(Placement placement) {
    if (placement.clusterAffinities().isEmpty()) {
      ClusterChoice only = placement.clusterAffinity();
      return List.of(new Affinity("", List.of(only == null ? ALL : only)));
    }
    return placement.clusterAffinities().stream().map(Affinity::of).toList();
  }

  private static Affinity of(AffinityGroup group) {
    List<ClusterChoice> tiers = new ArrayList<>(group.overflowAffinities());
    tiers.addFirst(group);
    return new Affinity(group.affinityName(), List.copyOf(tiers));
  }

  /** The same, for one who asks about every cluster: long lists of names are not searched. */
  Affinity hashed() {
    return new Affinity(name, tiers.stream().map(HashedNames::in).toList());
  }

  /** The first tier that has the cluster. */
  OptionalInt tierOf(Cluster cluster) {
    for (int tier = 0; tier < tiers.size(); tier++) {
      if (tiers.get(tier).matches(cluster)) {
        return OptionalInt.of(tier);
      }
    }
    return OptionalInt.empty();
  }

  /** Says which group the words are about, if there are groups. */
  String qualify(String words) {
    return name.isEmpty() ? words : "in group " + name + ", " + words;
  }
}
