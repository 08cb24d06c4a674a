package dev.slipway.fleet.failover;

import dev.slipway.fleet.api.cluster.Cluster;
import dev.slipway.kube.object.Condition;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;

/** Which members are away, and whether the hub should believe it. */
public final class Absences {
  /** Twice the time that it takes to notice a loss. */
  private static final Duration AT_ONCE = Duration.ofSeconds(30);

  private static final int FEWEST_TO_JUDGE = 3;

  private Absences() {}

  /** Empty for a cluster that is Ready, or has never been looked at. */
  public static Optional<Instant> awaySince(Cluster cluster) {
    return since(cluster, false);
  }

  public static Optional<Instant> readySince(Cluster cluster) {
    return since(cluster, true);
  }

  /**
   * The members that vanished together with over half of the fleet. That is more likely the hub's
   * own network. Members that were away long before count on neither side.
   */
  public static SortedSet<String> doubted(Collection<Cluster> clusters) {
    List<Cluster> members =
        clusters.stream().filter(cluster -> !cluster.object().terminating()).toList();
    Map<String, Instant> away = new TreeMap<>();
    members.forEach(
        cluster -> awaySince(cluster).ifPresent(since -> away.put(cluster.name(), since)));
    SortedSet<String> doubted = new TreeSet<>();
    for (Instant first : away.values()) {
      long present =
          members.size()
              - away.values().stream()
                  .filter(since -> since.isBefore(first.minus(AT_ONCE)))
                  .count();
      List<String> together =
          away.entrySet().stream()
              .filter(
                  each ->
                      !each.getValue().isBefore(first)
                          && !each.getValue().isAfter(first.plus(AT_ONCE)))
              .map(Map.Entry::getKey)
              .toList();
      if (present >= FEWEST_TO_JUDGE && together.size() * 2L > present) {
        doubted.addAll(together);
      }
    }
    return doubted;
  }

  private static Optional<Instant> since(Cluster cluster, boolean ready) {
    return Condition.find(cluster.status().conditions(), "Ready")
        .filter(condition -> condition.holds() == ready)
        .map(condition -> Condition.instant(condition.lastTransitionTime()).orElse(Instant.EPOCH));
  }
}
