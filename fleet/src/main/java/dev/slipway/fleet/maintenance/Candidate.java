package dev.slipway.fleet.maintenance;

import java.util.Map;

/**
 * A cluster that a run is to upgrade, or whose maintenance it is to finish.
 *
 * @param release the Kubernetes version that it is to have
 * @param upgrades whether it lacks that yet
 * @param unfinished whether an earlier run has begun on it
 */
public record Candidate(
    String name,
    Map<String, String> labels,
    String release,
    boolean upgrades,
    boolean unfinished,
    boolean hostsHub) {
  public Candidate begun() {
    return new Candidate(name, labels, release, upgrades, true, hostsHub);
  }
}
