package dev.slipway.fleet.bind;

import dev.slipway.fleet.api.Marks;
import dev.slipway.fleet.api.cluster.Cluster;
import dev.slipway.fleet.api.policy.Failover;
import dev.slipway.fleet.api.work.EvictionTask;
import dev.slipway.fleet.api.work.Health;
import dev.slipway.fleet.api.work.Target;
import dev.slipway.fleet.binding.Board;
import dev.slipway.fleet.binding.Delivery;
import dev.slipway.fleet.binding.Reach;
import dev.slipway.fleet.template.Ref;
import dev.slipway.kube.object.Condition;
import dev.slipway.kube.object.Resource;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * How a workload leaves a cluster. The write that drops the cluster also records an eviction task,
 * so a copy is never forgotten. The task starts out graceful, turns direct once the replacements
 * run, which orders the removal, and is struck off when the member reports that as done.
 */
final class Departures {
  /** How long a healthy copy outlives replacements that are applied but stay unhealthy. */
  static final Duration GRACE = Duration.ofMinutes(10);

  private Departures() {}

  /** The tasks for a binding that is from now on wanted on the given clusters. */
  static List<EvictionTask> plan(Situation situation, List<Target> targets, Set<String> wanted) {
    Map<String, EvictionTask> tasks = new TreeMap<>();
    Set<String> before = new TreeSet<>(situation.lastWanted());
    situation
        .existing()
        .ifPresent(
            binding -> {
              before.addAll(Reach.wanted(binding.spec()));
              binding
                  .spec()
                  .gracefulEvictionTasks()
                  .forEach(task -> tasks.put(task.fromCluster(), task));
            });
    List<String> notGaining =
        before.stream()
            .filter(
                name -> situation.lastWanted().isEmpty() || situation.lastWanted().contains(name))
            .filter(name -> share(targets, name) <= share(situation.targets(), name))
            .toList();
    // A move that is under way also waits for those that gain by this one.
    tasks.replaceAll(
        (_, task) ->
            revised(
                task,
                task.purgeMode(),
                task.clustersBeforeFailover().stream()
                    .filter(name -> notGaining.contains(name) || !wanted.contains(name))
                    .toList()));
    for (String cluster : before) {
      tasks.computeIfAbsent(
          cluster,
          _ ->
              new EvictionTask(
                  cluster,
                  share(situation.targets(), cluster),
                  "Rescheduled",
                  "",
                  "scheduler",
                  notGaining.containsAll(wanted)
                      ? Failover.PurgeMode.DIRECTLY
                      : Failover.PurgeMode.GRACEFULLY,
                  null,
                  null,
                  Condition.timestamp(situation.now()),
                  notGaining,
                  Map.of()));
    }
    Ref ref = Ref.of(situation.template());
    return tasks.values().stream()
        .filter(
            task ->
                !wanted.contains(task.fromCluster())
                    && isTended(situation.clusters().get(task.fromCluster()), ref))
        .map(task -> situation.isMember(task.fromCluster()) ? task : direct(task))
        .toList();
  }

  /**
   * Whether the hub still looks after the object on this cluster. One that leaves the fleet keeps
   * its workloads unless it is told otherwise, and its namespaces always: they may hold others'.
   */
  static boolean isTended(@Nullable Cluster cluster, Ref ref) {
    if (cluster == null || !cluster.object().terminating()) {
      return cluster != null;
    }
    return cluster.object().annotation(Marks.DELETE_WORKLOADS).equals("true")
        && cluster.ready()
        && !ref.is(Resource.NAMESPACES.kind());
  }

  /** The tasks as they should be, given what members have reported. */
  static List<EvictionTask> advance(Board.Entry entry, Instant now) {
    return entry.workload().binding().spec().gracefulEvictionTasks().stream()
        .filter(
            task -> entry.deliveryTo(task.fromCluster()).filter(Delivery.REMOVED::equals).isEmpty())
        .map(
            task ->
                task.purgeMode() != Failover.PurgeMode.NEVER && isReplaced(task, entry, now)
                    ? direct(task)
                    : task)
        .toList();
  }

  private static boolean isReplaced(EvictionTask task, Board.Entry entry, Instant now) {
    Optional<Delivery> old = entry.deliveryTo(task.fromCluster());
    Set<String> wanted = Reach.wanted(entry.workload().binding().spec());
    if (old.isEmpty() || wanted.isEmpty()) {
      return false;
    }
    // A copy that does not work itself is no reason to wait for healthy replacements.
    boolean patient =
        old.get().health() == Health.HEALTHY && now.isBefore(startOf(task).plus(GRACE));
    return wanted.stream()
        .filter(cluster -> !task.clustersBeforeFailover().contains(cluster))
        .map(entry::deliveryTo)
        .allMatch(
            next ->
                next.filter(
                        delivery ->
                            delivery.isApplied()
                                && (!patient || delivery.health() == Health.HEALTHY))
                    .isPresent());
  }

  private static Instant startOf(EvictionTask task) {
    try {
      return Instant.parse(task.creationTimestamp());
    } catch (DateTimeParseException _) {
      return Instant.EPOCH;
    }
  }

  private static int share(List<Target> targets, String cluster) {
    return targets.stream()
        .filter(target -> target.name().equals(cluster))
        .mapToInt(Target::replicas)
        .sum();
  }

  private static EvictionTask direct(EvictionTask task) {
    return revised(task, Failover.PurgeMode.DIRECTLY, task.clustersBeforeFailover());
  }

  private static EvictionTask revised(
      EvictionTask task, Failover.@Nullable PurgeMode mode, List<String> notGaining) {
    return new EvictionTask(
        task.fromCluster(),
        task.replicas(),
        task.reason(),
        task.message(),
        task.producer(),
        mode,
        task.gracePeriodSeconds(),
        task.suppressDeletion(),
        task.creationTimestamp(),
        notGaining,
        task.preservedLabelState());
  }
}
