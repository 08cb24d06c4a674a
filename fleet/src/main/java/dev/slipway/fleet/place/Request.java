package dev.slipway.fleet.place;

import dev.slipway.fleet.api.policy.Placement;
import dev.slipway.fleet.api.work.Target;
import dev.slipway.kube.object.Kind;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;

/**
 * A workload to place.
 *
 * @param uid the template's, which breaks ties so that not all workloads favour the same cluster
 * @param replicas empty for a kind that has none
 * @param perReplica what one replica requests, by resource name
 * @param current where the workload is now
 * @param currentAffinity the group of {@code clusterAffinities} in use, or ""
 * @param barred the clusters that the workload is being evicted from
 * @param afresh whether to start at the first group, and divide as if nothing were placed
 */
public record Request(
    String uid,
    Kind kind,
    OptionalInt replicas,
    Map<String, BigDecimal> perReplica,
    Placement placement,
    List<Target> current,
    String currentAffinity,
    Set<String> barred,
    boolean afresh) {

  public boolean runsOn(String cluster) {
    return current.stream().anyMatch(target -> target.name().equals(cluster));
  }

  public Request barring(Set<String> clusters) {
    return new Request(
        uid, kind, replicas, perReplica, placement, current, currentAffinity, clusters, afresh);
  }

  /** The same workload, as if it ran elsewhere now. */
  public Request from(List<Target> targets, String affinity) {
    return new Request(
        uid, kind, replicas, perReplica, placement, targets, affinity, barred, afresh);
  }

  /** What is left to place beside some of its shares. */
  public Request without(List<Target> shares) {
    int left = total() - shares.stream().mapToInt(Target::replicas).sum();
    List<Target> others = current.stream().filter(target -> !shares.contains(target)).toList();
    return new Request(
        uid,
        kind,
        OptionalInt.of(left),
        perReplica,
        placement,
        others,
        currentAffinity,
        barred,
        afresh);
  }

  /** The replicas to place; 0 also for a kind that has none. */
  int total() {
    return Math.max(replicas.orElse(0), 0);
  }
}
