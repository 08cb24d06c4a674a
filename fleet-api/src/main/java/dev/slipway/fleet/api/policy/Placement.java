package dev.slipway.fleet.api.policy;

import dev.slipway.fleet.api.common.LabelSelector;
import dev.slipway.fleet.api.common.Toleration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Which clusters a workload may go to, and how its replicas are shared among them. */
public record Placement(
    @Nullable ClusterAffinity clusterAffinity,
    List<AffinityGroup> clusterAffinities,
    List<Toleration> clusterTolerations,
    List<SpreadConstraint> spreadConstraints,
    @Nullable ReplicaScheduling replicaScheduling,
    @Nullable WorkloadAffinity workloadAffinity) {

  /** Every cluster, with all replicas on each. */
  public static final Placement EVERYWHERE =
      new Placement(null, List.of(), List.of(), List.of(), null, null);

  /** One of several choices of clusters, which are tried in order. */
  public record AffinityGroup(
      String affinityName,
      List<String> clusterNames,
      List<String> exclude,
      @Nullable LabelSelector labelSelector,
      ClusterChoice.@Nullable FieldSelector fieldSelector,
      List<OverflowTier> overflowAffinities)
      implements ClusterChoice {}

  /** Clusters that take the replicas for which those before them have no room. */
  public record OverflowTier(
      String affinityName,
      List<String> clusterNames,
      List<String> exclude,
      @Nullable LabelSelector labelSelector,
      ClusterChoice.@Nullable FieldSelector fieldSelector)
      implements ClusterChoice {}

  /** Bounds on how many groups of clusters are used. A {@code maxGroups} of 0 is no limit. */
  public record SpreadConstraint(
      String spreadByField, String spreadByLabel, int minGroups, int maxGroups) {}

  /** Keeps workloads together or apart, by the value of a label. */
  public record WorkloadAffinity(
      @Nullable LabelGroup affinity, @Nullable LabelGroup antiAffinity) {}

  public record LabelGroup(String groupByLabelKey) {}
}
