package dev.slipway.fleet.failover;

import dev.slipway.fleet.api.Marks;
import dev.slipway.fleet.api.cluster.Cluster;
import dev.slipway.fleet.api.common.Taint;
import dev.slipway.fleet.api.common.Toleration;
import dev.slipway.fleet.api.failure.FleetSettings;
import dev.slipway.fleet.api.policy.Failover;
import dev.slipway.fleet.api.policy.Placement;
import dev.slipway.fleet.binding.Cause;
import dev.slipway.kube.object.Condition;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a workload puts up with, by its policy and else by the fleet's settings. */
public record Terms(
    List<Toleration> tolerations, @Nullable Failover failover, FleetSettings settings) {
  private static final Duration USUAL_TOLERATION = Duration.ofSeconds(60);
  private static final int USUAL_UNHEALTHY_SECONDS = 300;

  /** Members come back one by one, and a hub that has just started has yet to look at them. */
  private static final Duration SECOND_CHANCE = Duration.ofSeconds(30);

  /** Members that vanish together are not all noticed in the same second. */
  private static final Duration UNTIL_ALL_ARE_NOTICED = Duration.ofSeconds(10);

  /** No member has these for being away. They stand for that, since tolerations name them. */
  private static final List<Taint> ABSENCE =
      Stream.of(Marks.NOT_READY_TAINT, Marks.UNREACHABLE_TAINT)
          .map(key -> new Taint(key, "", Taint.NO_EXECUTE, ""))
          .toList();

  public static Terms of(
      @Nullable Placement placement, @Nullable Failover failover, FleetSettings settings) {
    return new Terms(
        placement == null ? List.of() : placement.clusterTolerations(), failover, settings);
  }

  /** Whether the policy or the fleet asks to leave a failed cluster at all. */
  public boolean asksForFailover() {
    return ownFailover().isPresent() || settings.clusterFailover() != null;
  }

  /** How long a cluster may be away; empty if for ever. */
  public Optional<Duration> absence() {
    if (!asksForFailover()) {
      return Optional.empty();
    }
    FleetSettings.ClusterFailover fleet = settings.clusterFailover();
    return patience(
        ABSENCE, fleet == null ? USUAL_TOLERATION : Duration.ofSeconds(fleet.tolerationSeconds()));
  }

  /** How long a copy may be unhealthy; empty if for ever. */
  public Optional<Duration> sickness() {
    return Optional.ofNullable(failover)
        .map(Failover::application)
        .map(
            application ->
                Duration.ofSeconds(
                    Objects.requireNonNullElse(
                        application.decisionConditions().tolerationSeconds(),
                        USUAL_UNHEALTHY_SECONDS)));
  }

  /** How long a cluster must be Ready again before the workload returns; empty if it never does. */
  public Optional<Duration> recovery() {
    return ownFailover()
        .map(Failover.OfCluster::failback)
        .or(
            () ->
                Optional.ofNullable(settings.clusterFailover())
                    .map(FleetSettings.ClusterFailover::failback))
        .map(failback -> Duration.ofSeconds(failback.afterSeconds()));
  }

  /** The earliest reason to leave the cluster, or to keep off it. */
  public Optional<Notice> noticeFrom(Cluster cluster, Outlook outlook) {
    Stream<Notice> tainted =
        cluster.spec().taints().stream()
            .flatMap(taint -> forTaint(cluster, taint, outlook).stream());
    return Stream.of(
            tainted, forAbsence(cluster, outlook).stream(), forHealth(cluster, outlook).stream())
        .flatMap(Function.identity())
        .min(Comparator.comparing(Notice::due));
  }

  private Optional<Notice> forTaint(Cluster cluster, Taint taint, Outlook outlook) {
    boolean drained = taint.key().equals(Marks.DRAINED_TAINT);
    // A policy's taint may stem from the very absence that is in doubt. A drain is a person's word.
    if (!taint.effect().equals(Taint.NO_EXECUTE)
        || (!drained && outlook.doubted().contains(cluster.name()))) {
      return Optional.empty();
    }
    Instant added = Condition.instant(taint.timeAdded()).orElse(outlook.now());
    String why =
        drained
            ? "the cluster is drained"
            : "the cluster has the taint " + taint.key() + ":NoExecute";
    Instant earliest = drained ? Instant.EPOCH : notBefore(cluster, added, outlook);
    return patience(List.of(taint), Duration.ZERO)
        .map(borne -> latest(borne.isZero() ? Instant.EPOCH : added.plus(borne), earliest))
        .map(due -> new Notice(cluster.name(), Cause.TAINT, why, due));
  }

  /** A policy's taint follows the Ready condition, and is lifted only after that has turned. */
  private static Instant notBefore(Cluster cluster, Instant tainted, Outlook outlook) {
    return Absences.awaySince(cluster)
        .map(
            since ->
                latest(since.plus(UNTIL_ALL_ARE_NOTICED), outlook.calmSince().plus(SECOND_CHANCE)))
        .or(
            () ->
                Absences.readySince(cluster)
                    .filter(tainted::isBefore)
                    .map(since -> since.plus(SECOND_CHANCE)))
        .orElse(Instant.EPOCH);
  }

  private Optional<Notice> forAbsence(Cluster cluster, Outlook outlook) {
    return Absences.awaySince(cluster)
        .filter(_ -> !outlook.doubted().contains(cluster.name()))
        .flatMap(since -> absence().map(borne -> due(since, borne, outlook)))
        .map(
            due ->
                new Notice(cluster.name(), Cause.CLUSTER_FAILURE, "the cluster is not Ready", due));
  }

  private Optional<Notice> forHealth(Cluster cluster, Outlook outlook) {
    return Optional.ofNullable(outlook.unhealthySince().get(cluster.name()))
        .flatMap(since -> sickness().map(since::plus))
        .map(
            due ->
                new Notice(
                    cluster.name(),
                    Cause.APPLICATION_FAILURE,
                    "the workload is not healthy there",
                    due));
  }

  private static Instant due(Instant since, Duration borne, Outlook outlook) {
    Duration wait = Collections.max(List.of(borne, UNTIL_ALL_ARE_NOTICED));
    Duration again = Collections.min(List.of(wait, SECOND_CHANCE));
    return latest(since.plus(wait), outlook.calmSince().plus(again));
  }

  private static Instant latest(Instant first, Instant second) {
    return first.isAfter(second) ? first : second;
  }

  /**
   * As in Kubernetes: the shortest time that a matching toleration gives, or for ever if none does.
   */
  private Optional<Duration> patience(List<Taint> taints, Duration untolerated) {
    List<Toleration> matching =
        tolerations.stream().filter(each -> taints.stream().anyMatch(each::tolerates)).toList();
    return matching.isEmpty()
        ? Optional.of(untolerated)
        : matching.stream()
            .flatMap(each -> Stream.ofNullable(each.tolerationSeconds()))
            .map(seconds -> Duration.ofSeconds(Math.clamp(seconds, 0, Integer.MAX_VALUE)))
            .min(Comparator.naturalOrder());
  }

  private Optional<Failover.OfCluster> ownFailover() {
    return Optional.ofNullable(failover).map(Failover::cluster);
  }
}
