package dev.slipway.fleet.failover;

import dev.slipway.fleet.api.cluster.Cluster;
import dev.slipway.fleet.api.failure.FleetSettings;
import java.time.Instant;
import java.util.Collection;
import java.util.Map;
import java.util.Set;

/**
 * What the hub has seen over time, of the fleet and of one workload.
 *
 * @param doubted the members whose absence the hub does not believe
 * @param calmSince when the hub started, or last doubted
 * @param unhealthySince for each cluster whose copy is not healthy, since when
 * @param stuck for each cluster that has replicas with no node
 */
public record Outlook(
    FleetSettings settings,
    Set<String> doubted,
    Instant calmSince,
    Map<String, Instant> unhealthySince,
    Map<String, Stuck> stuck,
    Instant now) {

  public record Stuck(int replicas, Instant since) {}

  /** What can be told from the stored objects alone. */
  public static Outlook of(FleetSettings settings, Collection<Cluster> clusters, Instant now) {
    return new Outlook(
        settings, Absences.doubted(clusters), Instant.EPOCH, Map.of(), Map.of(), now);
  }
}
