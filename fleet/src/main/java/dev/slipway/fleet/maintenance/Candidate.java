package dev.slipway.fleet.maintenance;

import dev.slipway.fleet.api.cluster.Cluster;
import java.util.Map;

/**
 * A cluster that a run is to upgrade, or whose maintenance it is to finish.
 *
 * @param release the Kubernetes version that it is to have; "" if that is unknown
 * @param unfinished whether the hub has a record of maintenance that an earlier run has begun
 */
public record Candidate(
    String name,
    Map<String, String> labels,
    String release,
    Need need,
    boolean unfinished,
    boolean hostsHub) {
  /** What the cluster lacks of the release. */
  public enum Need {
    NOTHING,
    ALL,
    /** Its parts differ, or it is down. */
    THE_REST
  }

  public boolean upgrades() {
    return need != Need.NOTHING;
  }

  public Candidate with(Need other) {
    return new Candidate(name, labels, release, other, unfinished, hostsHub);
  }

  /**
   * With what the hub knows of it.
   *
   * @param observed whether the cluster itself could tell what it lacks
   */
  Candidate knownAs(Cluster member, boolean observed) {
    boolean lags = !observed && !release.isEmpty() && !isRunBy(member);
    return new Candidate(
        name, labels, release, lags ? Need.ALL : need, Docket.on(member).isPresent(), hostsHub);
  }

  /** Whether the member has last reported the release. */
  boolean isRunBy(Cluster member) {
    return numbers(member.status().kubernetesVersion()).equals(numbers(release));
  }

  private static String numbers(String version) {
    return version.replaceFirst("^v", "").replaceFirst("[-+].*", "");
  }
}
