package dev.slipway.fleet.bind;

import dev.slipway.fleet.api.Marks;
import dev.slipway.fleet.api.cluster.Cluster;
import dev.slipway.fleet.api.policy.Failover;
import dev.slipway.fleet.api.work.BindingSpec;
import dev.slipway.fleet.api.work.EvictionTask;
import dev.slipway.fleet.api.work.Health;
import dev.slipway.fleet.api.work.Target;
import dev.slipway.fleet.binding.Board;
import dev.slipway.fleet.binding.Cause;
import dev.slipway.fleet.binding.Delivery;
import dev.slipway.fleet.binding.Reach;
import dev.slipway.fleet.failover.Absences;
import dev.slipway.fleet.failover.Notice;
import dev.slipway.fleet.failover.Shares;
import dev.slipway.fleet.template.Ref;
import dev.slipway.kube.object.Condition;
import dev.slipway.kube.object.Resource;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * How a workload leaves a cluster. The write that drops the cluster also records an eviction task,
 * so a copy is never forgotten. The task starts out graceful, turns direct once the replacements
 * run, which orders the removal, and is struck off when the member reports that as done. While its
 * member is away it is graceful, so the removal is judged by what runs when that returns.
 */
final class Departures {
  /** After an edit, how long a healthy copy outlives replacements that stay unhealthy. */
  static final Duration GRACE = Duration.ofMinutes(10);

  private Departures() {}

  /** The tasks for a binding that is from now on wanted on the given clusters. */
  static List<EvictionTask> plan(
      Situation situation, Moving moving, Set<String> wanted, @Nullable Failover failover) {
    List<Target> targets = moving.placing().clusters();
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
            .filter(name -> Shares.of(targets, name) <= Shares.of(situation.targets(), name))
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
    for (Notice notice : moving.move().map(move -> move.evictions()).orElse(List.of())) {
      if (before.contains(notice.cluster())) {
        tasks.put(notice.cluster(), evicting(notice, situation, failover, notGaining));
      }
    }
    for (String cluster : before) {
      tasks.computeIfAbsent(cluster, _ -> rescheduled(cluster, situation, wanted, notGaining));
    }
    Ref ref = Ref.of(situation.template());
    return tasks.values().stream()
        .filter(
            task ->
                !wanted.contains(task.fromCluster())
                    && isTended(situation.clusters().get(task.fromCluster()), ref))
        .map(
            task ->
                situation.isMember(task.fromCluster())
                    ? task
                    : in(Failover.PurgeMode.DIRECTLY, task))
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

  /**
   * The tasks as they should be, given what members have reported.
   *
   * @param fleet as it is now, which the posting may not be
   */
  static List<EvictionTask> advance(Board.Entry entry, Map<String, Cluster> fleet, Instant now) {
    return entry.workload().binding().spec().gracefulEvictionTasks().stream()
        .filter(
            task -> entry.deliveryTo(task.fromCluster()).filter(Delivery.REMOVED::equals).isEmpty())
        .map(task -> in(mode(task, entry, fleet, now), task))
        .toList();
  }

  /** Whether all these members have the workload, and if that is asked, a healthy one. */
  static boolean runs(Board.Entry entry, List<String> clusters, boolean healthy) {
    return clusters.stream()
        .allMatch(
            cluster ->
                entry
                    .deliveryTo(cluster)
                    .filter(
                        next -> next.isApplied() && (!healthy || next.health() == Health.HEALTHY))
                    .isPresent());
  }

  /** A copy that is known not to work is no reason to wait for healthy replacements. */
  static boolean isBroken(Board.Entry entry, List<String> clusters) {
    return clusters.stream()
        .allMatch(
            cluster ->
                entry
                    .deliveryTo(cluster)
                    .filter(old -> old.health() == Health.UNHEALTHY)
                    .isPresent());
  }

  private static Failover.@Nullable PurgeMode mode(
      EvictionTask task, Board.Entry entry, Map<String, Cluster> fleet, Instant now) {
    BindingSpec binding = entry.workload().binding().spec();
    Cluster from = fleet.get(task.fromCluster());
    if (from == null || from.object().terminating()) {
      return task.purgeMode();
    }
    if (task.purgeMode() == Failover.PurgeMode.NEVER) {
      return Boolean.FALSE.equals(task.suppressDeletion())
          ? Failover.PurgeMode.DIRECTLY
          : task.purgeMode();
    }
    if (Cause.deletesFirst(task, binding)) {
      return Failover.PurgeMode.DIRECTLY;
    }
    Set<String> wanted = Reach.wanted(binding);
    List<String> gaining =
        wanted.stream()
            .filter(cluster -> !task.clustersBeforeFailover().contains(cluster))
            .toList();
    if (Absences.awaySince(from).isPresent()) {
      return gaining.isEmpty() ? task.purgeMode() : Failover.PurgeMode.GRACEFULLY;
    }
    boolean replaced =
        !wanted.isEmpty()
            && entry.deliveryTo(task.fromCluster()).isPresent()
            && gaining.stream()
                .map(fleet::get)
                .allMatch(next -> next != null && Absences.awaySince(next).isEmpty())
            && runs(entry, gaining, isPatient(task, entry, from, now));
    return replaced ? Failover.PurgeMode.DIRECTLY : task.purgeMode();
  }

  private static boolean isPatient(
      EvictionTask task, Board.Entry entry, Cluster from, Instant now) {
    Instant start =
        Collections.max(
            List.of(
                Condition.instant(task.creationTimestamp()).orElse(Instant.EPOCH),
                Absences.readySince(from).orElse(Instant.EPOCH)));
    if (Cause.of(task).isPresent()) {
      return task.gracePeriodSeconds() == null
          || now.isBefore(start.plusSeconds(task.gracePeriodSeconds()));
    }
    return !isBroken(entry, List.of(task.fromCluster())) && now.isBefore(start.plus(GRACE));
  }

  private static EvictionTask rescheduled(
      String cluster, Situation situation, Set<String> wanted, List<String> notGaining) {
    return new EvictionTask(
        cluster,
        Shares.of(situation.targets(), cluster),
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
        Map.of());
  }

  private static EvictionTask evicting(
      Notice notice, Situation situation, @Nullable Failover failover, List<String> notGaining) {
    Failover.PurgeMode mode = notice.cause().purgeMode(failover);
    Integer grace =
        notice.cause() == Cause.APPLICATION_FAILURE
                && failover != null
                && failover.application() != null
            ? failover.application().gracePeriodSeconds()
            : null;
    return new EvictionTask(
        notice.cluster(),
        Shares.of(situation.targets(), notice.cluster()),
        notice.cause().reason(),
        notice.why(),
        "failover",
        mode,
        grace,
        mode == Failover.PurgeMode.NEVER ? Boolean.TRUE : null,
        Condition.timestamp(situation.now()),
        notGaining,
        Map.of());
  }

  private static EvictionTask in(Failover.@Nullable PurgeMode mode, EvictionTask task) {
    return revised(task, mode, task.clustersBeforeFailover());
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
