package dev.slipway.fleet.place;

import dev.slipway.core.text.Prose;
import dev.slipway.fleet.api.cluster.Cluster;
import dev.slipway.fleet.api.policy.Placement;
import dev.slipway.fleet.api.work.Target;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/**
 * Decides which clusters get a workload, and how many replicas each.
 *
 * <p>The decision does not depend on the order of the clusters, and it is stable: placing again
 * with its targets and affinity as the current ones, and not afresh, gives the same targets.
 */
public final class Scheduler {
  private Scheduler() {}

  /** Whether the clusters share the replicas, rather than each getting the whole object. */
  public static boolean divides(Request request) {
    return Strategy.of(request) != Strategy.DUPLICATED;
  }

  public static boolean dividesByRoom(Request request) {
    return Strategy.of(request).needsRoom();
  }

  /** Whether the cluster is staying, and no taint keeps the workload off it. */
  public static boolean welcomes(Request request, Cluster cluster) {
    return !cluster.object().terminating() && Filter.untoleratedTaint(request, cluster).isEmpty();
  }

  /** Whether any affinity of the placement names the cluster, whatever state that is in. */
  public static boolean selects(Placement placement, Cluster cluster) {
    return Affinity.of(placement).stream()
        .anyMatch(affinity -> affinity.tierOf(cluster).isPresent());
  }

  /** Whether each cluster can take what the targets add to it, where room counts. */
  public static boolean hasRoom(Request request, List<Target> targets, List<Cluster> clusters) {
    if (!dividesByRoom(request)) {
      return true;
    }
    Map<String, Integer> current = sharesOf(request.current());
    Map<String, Integer> wanted = sharesOf(targets);
    return clusters.stream()
        .allMatch(
            cluster -> {
              int running = current.getOrDefault(cluster.name(), 0);
              int more = wanted.getOrDefault(cluster.name(), 0) - running;
              return more <= 0 || more <= new Room(request, cluster).free(running);
            });
  }

  public static Decision place(Request request, List<Cluster> clusters) {
    List<Cluster> byName =
        clusters.stream()
            .map(cluster -> Map.entry(cluster.name(), cluster))
            .sorted(Map.Entry.comparingByKey())
            .map(Map.Entry::getValue)
            .toList();
    Decision decision = tryAffinities(request, byName);
    Circumstances circumstances = request.circumstances();
    if (decision instanceof Decision.Unplaced unplaced
        && !circumstances.allowances().isEmpty()
        && tryAffinities(request.under(circumstances.withoutQuotas()), byName)
            instanceof Decision.Placed) {
      String quotas =
          Prose.list(
              byName.stream()
                  .flatMap(cluster -> new Room(request, cluster).tightest().stream())
                  .map(Allowance::quota)
                  .distinct()
                  .toList());
      return new Decision.Unplaced(
          Decision.Unplaced.QUOTA_EXCEEDED,
          "within the staticAssignments of FederatedResourceQuota %s, %s"
              .formatted(quotas, unplaced.message()),
          unplaced.verdicts());
    }
    return decision;
  }

  /** In order from the one in use; the first that fits wins. */
  private static Decision tryAffinities(Request request, List<Cluster> byName) {
    Spread spread = Spread.of(request, byName);
    List<Affinity> affinities =
        Affinity.of(request.placement()).stream().map(Affinity::hashed).toList();
    int inUse = affinities.stream().map(Affinity::name).toList().indexOf(request.currentAffinity());
    int first = request.afresh() ? 0 : Math.max(inUse, 0);
    List<Affinity> passedOver = affinities.subList(0, first);

    List<Attempt> attempts = new ArrayList<>();
    StringJoiner message = new StringJoiner("; ");
    String reason = Decision.Unplaced.NO_CLUSTER_FIT;
    for (Affinity affinity : affinities.subList(first, affinities.size())) {
      Attempt attempt = Attempt.of(request, affinity, spread, byName);
      attempts.add(attempt);
      switch (attempt.outcome()) {
        case Outcome.Shared shared -> {
          return new Decision.Placed(
              targets(shared), affinity.name(), Verdicts.of(byName, passedOver, attempts));
        }
        case Outcome.Refused refused -> {
          message.add(attempt.explain(refused));
          // If any group lacks only room, more room is all that the workload needs.
          reason = reason.equals(Decision.Unplaced.UNSCHEDULABLE) ? reason : refused.reason();
        }
      }
    }
    return new Decision.Unplaced(
        reason, message.toString(), Verdicts.of(byName, passedOver, attempts));
  }

  private static Map<String, Integer> sharesOf(List<Target> targets) {
    return targets.stream().collect(Collectors.toMap(Target::name, Target::replicas, Integer::sum));
  }

  private static List<Target> targets(Outcome.Shared shared) {
    return shared.shares().entrySet().stream()
        .map(share -> new Target(share.getKey(), share.getValue()))
        .sorted(Comparator.comparing(Target::name))
        .toList();
  }
}
