package dev.slipway.fleet.api.policy;

import dev.slipway.fleet.api.common.LabelSelector;
import dev.slipway.fleet.api.common.Toleration;
import dev.slipway.fleet.api.schema.AtLeast;
import dev.slipway.fleet.api.schema.Check;
import dev.slipway.fleet.api.schema.Default;
import dev.slipway.fleet.api.schema.Doc;
import dev.slipway.fleet.api.schema.Holds;
import dev.slipway.fleet.api.schema.MaxSize;
import dev.slipway.fleet.api.schema.OneOf;
import dev.slipway.fleet.api.schema.Required;
import dev.slipway.fleet.api.schema.Syntax;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Which clusters a workload may go to, and how its replicas are shared among them. */
@Check(
    rule =
        """
        !has(self.clusterAffinity) || !has(self.clusterAffinities)
        || size(self.clusterAffinities) == 0
        """,
    message = "clusterAffinity and clusterAffinities exclude each other: keep one")
@Check(
    rule =
        """
        !has(self.clusterAffinities) || !self.clusterAffinities.exists(group,
            has(group.overflowAffinities) && size(group.overflowAffinities) > 0)
        || (self.?replicaScheduling.replicaSchedulingType.orValue('') == 'Divided'
            && (self.?replicaScheduling.replicaDivisionPreference.orValue('') == 'Aggregated'
                || self.?replicaScheduling.weightPreference.dynamicWeight.hasValue()))
        """,
    message =
        "overflowAffinities need replicas divided by capacity: in replicaScheduling,"
            + " choose Divided with Aggregated or with a dynamicWeight")
public record Placement(
    @Doc("The clusters to choose from. Without it or clusterAffinities, all.")
        @Nullable ClusterAffinity clusterAffinity,
    @Doc("Groups of clusters. The first in which the workload fits is used.")
        @MaxSize(64)
        @Check(
            rule = "self.all(a, self.exists_one(b, a.affinityName == b.affinityName))",
            message = "two groups have the same affinityName: give each its own")
        List<AffinityGroup> clusterAffinities,
    @Doc("The taints of clusters that do not keep the workload away.") @MaxSize(256)
        List<Toleration> clusterTolerations,
    @Doc("How many clusters, regions, zones or providers to use.")
        @MaxSize(16)
        @Check(
            rule =
                """
                self.all(a, self.exists_one(b,
                    has(a.spreadByLabel) && a.spreadByLabel != ''
                    ? has(b.spreadByLabel) && a.spreadByLabel == b.spreadByLabel
                    : b.?spreadByLabel.orValue('') == ''
                      && b.?spreadByField.orValue('cluster')
                         in [a.?spreadByField.orValue('cluster')]))
                """,
            message = "two constraints spread by the same field or label: merge them")
        List<SpreadConstraint> spreadConstraints,
    @Doc("How replicas are shared. Without it, every cluster gets all.")
        @Nullable ReplicaScheduling replicaScheduling,
    @Doc("Keeps workloads of one namespace together or apart.")
        @Nullable WorkloadAffinity workloadAffinity) {

  /** Every cluster, with all replicas on each. */
  public static final Placement EVERYWHERE =
      new Placement(null, List.of(), List.of(), List.of(), null, null);

  /** One of several choices of clusters, which are tried in order. */
  @Check(
      rule =
          """
          !has(self.overflowAffinities) || self.overflowAffinities.all(a,
              a.affinityName != self.affinityName
              && self.overflowAffinities.exists_one(b, a.affinityName == b.affinityName))
          """,
      message = "an affinityName is repeated within the group: give each tier its own")
  public record AffinityGroup(
      @Doc("Names the group in the binding's status.") @Required @MaxSize(128) String affinityName,
      @Doc("Only these clusters.") List<String> clusterNames,
      @Doc("Never these clusters.") List<String> exclude,
      @Doc("Only clusters with these labels.") @Nullable LabelSelector labelSelector,
      @Doc("Only clusters of these providers, regions or zones.")
          ClusterChoice.@Nullable FieldSelector fieldSelector,
      @Doc("Further clusters, filled in order once these are full.") @MaxSize(16)
          List<OverflowTier> overflowAffinities)
      implements ClusterChoice {}

  /** Clusters that take the replicas for which those before them have no room. */
  public record OverflowTier(
      @Doc("Names the tier.") @Required @MaxSize(128) String affinityName,
      @Doc("Only these clusters.") List<String> clusterNames,
      @Doc("Never these clusters.") List<String> exclude,
      @Doc("Only clusters with these labels.") @Nullable LabelSelector labelSelector,
      @Doc("Only clusters of these providers, regions or zones.")
          ClusterChoice.@Nullable FieldSelector fieldSelector)
      implements ClusterChoice {}

  /** Bounds on how many groups of clusters are used. A {@code maxGroups} of 0 is no limit. */
  @Check(
      rule = "!has(self.spreadByField) || self.?spreadByLabel.orValue('') == ''",
      message = "spreadByField and spreadByLabel exclude each other: use two constraints")
  @Check(
      rule = "!has(self.maxGroups) || self.maxGroups == 0 || self.maxGroups >= self.minGroups",
      message = "maxGroups is below minGroups: raise it, or leave it out for no limit")
  public record SpreadConstraint(
      @Doc("What clusters are grouped by; cluster, unless a label is given.")
          @OneOf({"cluster", "region", "zone", "provider"})
          String spreadByField,
      @Doc("Groups clusters by the value of this label.") @Holds(Syntax.LABEL_KEY)
          String spreadByLabel,
      @Doc("The fewest groups to use.") @Default("1") @AtLeast(0) int minGroups,
      @Doc("The most groups to use. Absent or 0 is no limit.") @AtLeast(0) int maxGroups) {}

  /** Keeps workloads together or apart, by the value of a label. */
  public record WorkloadAffinity(
      @Doc("Workloads with the same value of the label share their clusters.")
          @Nullable LabelGroup affinity,
      @Doc("Workloads with the same value of the label share no cluster.")
          @Nullable LabelGroup antiAffinity) {}

  public record LabelGroup(
      @Doc("The key of a label on the templates.") @Required @Holds(Syntax.LABEL_KEY)
          String groupByLabelKey) {}
}
