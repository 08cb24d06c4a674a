package dev.slipway.fleet.place;

import dev.slipway.fleet.api.cluster.Cluster;
import dev.slipway.fleet.api.cluster.ClusterStatus;
import dev.slipway.fleet.api.cluster.ClusterStatus.ResourceSummary;
import dev.slipway.kube.object.Quantity;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** What one cluster has for one workload: by its totals, on its single nodes, and within quotas. */
public final class Room {
  private final Request request;
  private final Cluster cluster;
  private final boolean inSets;

  /** What the room is counted in: one replica, or all components. Empty for a kind without pods. */
  private final List<Pods> unit;

  private final Optional<NodeRoom> nodes;

  Room(Request request, Cluster cluster) {
    this.request = request;
    this.cluster = cluster;
    inSets = request.hasComponents();
    unit =
        request
            .needsOn(cluster)
            .of(request.replicas().isPresent() ? 1 : 0, Scheduler.divides(request));
    nodes = unit.isEmpty() ? Optional.empty() : NodeRoom.of(cluster);
  }

  /** The cluster as it will report itself once these pods are on its nodes too. */
  public static Cluster after(Cluster cluster, List<Pods> coming) {
    ClusterStatus status = cluster.status();
    ResourceSummary summary = status.resourceSummary();
    if (summary == null) {
      return cluster;
    }
    // Those of them that wait for a node are in the report already.
    Map<String, BigDecimal> waiting = Quantity.amounts(summary.allocating());
    Pods.total(coming).forEach((name, amount) -> waiting.merge(name, amount, BigDecimal::max));
    Optional<NodeRoom> nodes = NodeRoom.of(cluster);
    for (Pods pods : coming) {
      nodes = nodes.map(room -> room.less(pods));
    }
    return new Cluster(
        cluster.object(),
        cluster.spec(),
        new ClusterStatus(
            status.kubernetesVersion(),
            status.apiEnablements(),
            status.conditions(),
            status.nodeSummary(),
            new ResourceSummary(
                summary.allocatable(),
                Quantity.format(waiting),
                summary.allocated(),
                summary.allocatableModelings(),
                summary.unschedulable(),
                nodes.map(NodeRoom::reported).orElse(null)),
            status.remedyActions()));
  }

  /**
   * Whether a pod that no node could hold may find one now. Names matter only to a pod that chooses
   * among nodes.
   */
  public static boolean hasOtherNodes(Cluster before, Cluster after, boolean byName) {
    return !shapeOf(before, byName).equals(shapeOf(after, byName));
  }

  private static Set<Object> shapeOf(Cluster cluster, boolean byName) {
    return NodeRoom.of(cluster).stream()
        .flatMap(room -> room.reported().pools().stream())
        .map(
            pool ->
                List.of(
                    pool.labels(),
                    pool.taints(),
                    pool.allocatable(),
                    pool.nodes().stream()
                        .filter(_ -> byName)
                        .map(nodes -> nodes.name() + "/" + nodes.hostname())
                        .distinct()
                        .toList()))
        .collect(Collectors.toSet());
  }

  /** How many more replicas fit beside those that run; with components, how many more copies. */
  long free(int running) {
    if (unit.isEmpty()) {
      return 0;
    }
    long allowed =
        tightest().map(allowance -> allowance.covers(Pods.total(unit))).orElse(Long.MAX_VALUE);
    return Math.clamp(allowed - running, 0, physical());
  }

  /** Why the workload, if it is not there yet, is not sent there whatever its strategy. */
  Optional<String> whyNone() {
    return nodes
        .flatMap(room -> unit.stream().flatMap(pods -> room.whyNever(pods).stream()).findFirst())
        .or(
            () ->
                tightest()
                    .filter(
                        allowance ->
                            (inSets || request.total() > 0)
                                && allowance.covers(Pods.total(unit)) == 0)
                    .map(
                        allowance ->
                            allowance
                                + ", too little for "
                                + (inSets ? "its components" : "a replica")))
        .or(
            () ->
                nodes
                    .filter(_ -> inSets && request.weighsRoom() && physical() == 0)
                    .map(_ -> "it has no room for all components at once"));
  }

  /** The quota that allows the least here. */
  Optional<Allowance> tightest() {
    List<Allowance> allowances = request.circumstances().allowancesOn(cluster.name());
    return allowances.isEmpty()
        ? Optional.empty()
        : allowances.stream()
            .min(Comparator.comparingLong(allowance -> allowance.covers(Pods.total(unit))))
            .filter(allowance -> Pods.total(unit).containsKey(allowance.resource()));
  }

  private long physical() {
    Optional<NodeRoom> weighed = request.weighsRoom() ? nodes : Optional.empty();
    if (inSets) {
      return weighed.filter(room -> !room.holds(unit)).isPresent()
          ? 0
          : Capacity.sets(cluster, Pods.total(unit));
    }
    Pods replica = unit.getFirst();
    return Math.min(
        Capacity.free(cluster, replica.requests()),
        weighed.map(room -> room.times(replica)).orElse(Long.MAX_VALUE));
  }
}
