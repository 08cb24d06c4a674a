package dev.slipway.fleet.taint;

import dev.slipway.core.json.Json;
import dev.slipway.fleet.api.cluster.Cluster;
import dev.slipway.fleet.api.common.Taint;
import dev.slipway.fleet.api.failure.TaintPolicySpec;
import dev.slipway.fleet.failover.Maintenance;
import dev.slipway.kube.object.KubeObject;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** A ClusterTaintPolicy. */
record TaintPolicy(String created, String name, TaintPolicySpec spec) {
  static TaintPolicy of(KubeObject object) {
    return new TaintPolicy(
        Json.text(object.metadata().path("creationTimestamp")),
        object.name(),
        Json.read(object.spec(), TaintPolicySpec.class));
  }

  /**
   * The cluster's taints after all policies, the oldest first. Every NoExecute taint has a time,
   * and so has that of maintenance, which shows its author that this hub will act on it.
   */
  static List<Taint> taintsFor(Cluster cluster, List<TaintPolicy> policies, Instant now) {
    List<Taint> before = cluster.spec().taints();
    List<Taint> taints = new ArrayList<>(before);
    policies.stream()
        .sorted(Comparator.comparing(TaintPolicy::created).thenComparing(TaintPolicy::name))
        .forEach(policy -> policy.apply(cluster, taints));
    Stream<Taint> kept =
        before.stream().filter(old -> taints.stream().anyMatch(taint -> isSame(old, taint)));
    Stream<Taint> added =
        taints.stream().filter(taint -> before.stream().noneMatch(old -> isSame(old, taint)));
    // One that a policy removes and a later one adds again is still the old one.
    return Stream.concat(
            kept.map(
                taint ->
                    (taint.effect().equals(Taint.NO_EXECUTE) || Maintenance.is(taint))
                            && taint.timeAdded().isEmpty()
                        ? taint.addedAt(now)
                        : taint),
            added.map(taint -> taint.addedAt(now)))
        .toList();
  }

  private void apply(Cluster cluster, List<Taint> taints) {
    if (spec.targetClusters() != null && !spec.targetClusters().matches(cluster)) {
      return;
    }
    boolean removes = hold(spec.removeOnConditions(), cluster);
    boolean adds = !removes && hold(spec.addOnConditions(), cluster);
    for (Taint taint : spec.taints()) {
      if ((removes || adds) && !Taints.followsReadiness(taint)) {
        taints.removeIf(taint::takesPlaceOf);
        if (adds) {
          taints.add(taint);
        }
      }
    }
  }

  private static boolean hold(List<TaintPolicySpec.Match> matches, Cluster cluster) {
    return !matches.isEmpty() && matches.stream().allMatch(match -> match.holdsFor(cluster));
  }

  private static boolean isSame(Taint first, Taint second) {
    return first.spelled().equals(second.spelled());
  }
}
