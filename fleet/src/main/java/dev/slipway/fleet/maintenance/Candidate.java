package dev.slipway.fleet.maintenance;

import dev.slipway.fleet.api.cluster.Cluster;
import java.util.Map;

/**
 * A cluster that a run is to upgrade, or whose maintenance it is to finish.
 *
 * @param release the Kubernetes version that it is to have; "" if that is unknown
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
  /**
   * With what the hub knows of it.
   *
   * @param observed whether the cluster itself could tell if it lacks the release
   */
  Candidate knownAs(Cluster member, boolean observed) {
    return new Candidate(
        name,
        labels,
        release,
        observed ? upgrades : !release.isEmpty() && !isRunBy(member),
        unfinished || Docket.on(member).isPresent(),
        hostsHub);
  }

  /** Whether the member has last reported the release. */
  boolean isRunBy(Cluster member) {
    return numbers(member.status().kubernetesVersion()).equals(numbers(release));
  }

  private static String numbers(String version) {
    return version.replaceFirst("^v", "").replaceFirst("[-+].*", "");
  }
}
