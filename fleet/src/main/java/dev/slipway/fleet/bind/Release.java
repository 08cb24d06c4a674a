package dev.slipway.fleet.bind;

import dev.slipway.fleet.api.cluster.Cluster;
import dev.slipway.fleet.api.policy.Failover.PurgeMode;
import dev.slipway.fleet.api.work.Binding;
import dev.slipway.fleet.api.work.BindingSpec;
import dev.slipway.fleet.api.work.EvictionTask;
import dev.slipway.fleet.binding.Board;
import dev.slipway.fleet.binding.Cause;
import dev.slipway.fleet.binding.Delivery;
import dev.slipway.fleet.binding.Loan;
import dev.slipway.fleet.binding.Moves;
import dev.slipway.fleet.binding.Notes;
import dev.slipway.fleet.binding.Reach;
import dev.slipway.fleet.failover.Absences;
import dev.slipway.fleet.failover.Maintenance;
import dev.slipway.fleet.failover.Outlook;
import dev.slipway.fleet.failover.Terms;
import dev.slipway.kube.object.Condition;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * When an old copy may go. Its task turns direct, which orders the removal, and is struck off when
 * the member reports that as done. While its member is away it is graceful, so the removal is
 * judged by what runs when that returns.
 *
 * @param fleet as it is now, which the posting may not be
 * @param neighbours the bindings that involve a cluster
 */
record Release(
    Board.Entry entry,
    Map<String, Cluster> fleet,
    Outlook outlook,
    Function<String, List<Binding>> neighbours) {
  /** After an edit, how long a healthy copy outlives replacements that stay unhealthy. */
  static final Duration GRACE = Duration.ofMinutes(10);

  /** A new leader believes an agent's last report until it has had the time to miss the next. */
  private static final Duration UNTIL_AGENTS_ARE_HEARD = Duration.ofSeconds(15);

  /** A failback that is not made so long after it was due is blocked. */
  private static final Duration FAILBACK_LATE = Duration.ofMinutes(1);

  /** The tasks as they should be, given what members have reported. */
  List<EvictionTask> tasks() {
    return spec().gracefulEvictionTasks().stream()
        .filter(
            task -> entry.deliveryTo(task.fromCluster()).filter(Delivery.REMOVED::equals).isEmpty())
        .map(task -> Departures.in(mode(task), task))
        .toList();
  }

  private @Nullable PurgeMode mode(EvictionTask task) {
    Cluster from = fleet.get(task.fromCluster());
    if (from == null || from.object().terminating()) {
      return task.purgeMode();
    }
    if (task.purgeMode() == PurgeMode.NEVER) {
      return Boolean.FALSE.equals(task.suppressDeletion()) ? PurgeMode.DIRECTLY : PurgeMode.NEVER;
    }
    if (Boolean.TRUE.equals(task.suppressDeletion())) {
      return PurgeMode.GRACEFULLY;
    }
    if (Cause.deletesFirst(task, spec())) {
      return PurgeMode.DIRECTLY;
    }
    List<String> gaining = Reach.gainingFrom(task, spec());
    if (Absences.awaySince(from).isPresent()) {
      return gaining.isEmpty() ? task.purgeMode() : PurgeMode.GRACEFULLY;
    }
    boolean goes =
        isReplaced(task, from, gaining)
            && !awaitsFailback(from)
            && !awaitsHomecoming(from)
            && Companions.needing(entry.workload().binding(), task, neighbours).isEmpty();
    return goes ? PurgeMode.DIRECTLY : task.purgeMode();
  }

  private boolean isReplaced(EvictionTask task, Cluster from, List<String> gaining) {
    Condition scheduled = entry.workload().scheduled();
    boolean homeless =
        Reach.wanted(spec()).isEmpty()
            || (gaining.isEmpty() && scheduled != null && !scheduled.holds());
    if (homeless
        || entry.deliveryTo(from.name()).isEmpty()
        || !gaining.stream().allMatch(this::isThere)) {
      return false;
    }
    Vitals vitals = new Vitals(entry);
    return isPatient(task, from)
        ? vitals.healthy(gaining) && vitals.asReadyAs(from.name(), gaining)
        : vitals.applied(gaining) && vitals.judged(gaining);
  }

  private boolean isThere(String name) {
    Cluster cluster = fleet.get(name);
    return cluster != null
        && Absences.awaySince(cluster).isEmpty()
        && !(cluster.pulls() && isWithin(UNTIL_AGENTS_ARE_HEARD, outlook.calmSince()));
  }

  private boolean isPatient(EvictionTask task, Cluster from) {
    Instant start =
        Collections.max(
            List.of(
                Condition.instant(task.creationTimestamp()).orElse(Instant.EPOCH),
                Absences.readySince(from).orElse(Instant.EPOCH),
                outlook.calmSince()));
    if (Cause.isUnasked(task)) {
      return task.gracePeriodSeconds() == null
          || isWithin(Duration.ofSeconds(task.gracePeriodSeconds()), start);
    }
    // A copy that does not work, or was never made, is no reason to wait for healthy replacements.
    Vitals vitals = new Vitals(entry);
    return !vitals.broken(List.of(from.name()))
        && !vitals.missing(from.name())
        && isWithin(GRACE, start);
  }

  /** A copy that will be wanted again in a moment is not deleted and made anew. */
  private boolean awaitsFailback(Cluster from) {
    Terms terms = Terms.of(spec().placement(), spec().failover(), outlook.settings());
    return Moves.of(entry.workload().binding()).home().stream()
            .anyMatch(home -> home.name().equals(from.name()))
        && terms
            .noticeFrom(from, outlook)
            .filter(notice -> !notice.due().isAfter(outlook.now()))
            .isEmpty()
        && terms
            .recovery()
            .filter(
                recovery ->
                    isWithin(
                        recovery.plus(FAILBACK_LATE),
                        Absences.readySince(from).orElse(Instant.EPOCH)))
            .isPresent();
  }

  /** Maintenance takes only replicas away: a Service that was made anew would lose its address. */
  private boolean awaitsHomecoming(Cluster from) {
    Binding binding = entry.workload().binding();
    return Maintenance.of(from).isPresent()
        && Loan.isOwed(binding, from.name())
        && !Notes.of(binding).divided();
  }

  private boolean isWithin(Duration span, Instant start) {
    return outlook.now().isBefore(start.plus(span));
  }

  private BindingSpec spec() {
    return entry.workload().binding().spec();
  }
}
