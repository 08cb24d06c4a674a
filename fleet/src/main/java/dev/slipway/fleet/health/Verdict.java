package dev.slipway.fleet.health;

import dev.slipway.fleet.api.cluster.Cluster;
import dev.slipway.fleet.api.cluster.ClusterStatus;
import dev.slipway.kube.object.Condition;
import java.util.Optional;

/** The outcome of the looks at a member so far. */
sealed interface Verdict {
  /** None yet, so whatever is stored stands. */
  record Pending() implements Verdict {}

  /**
   * The member answers.
   *
   * @param access a digest of how the hub has called it; "" if an agent vouches for it
   */
  record Well(String id, String access, Source source) implements Verdict {}

  record Unwell(Condition ready) implements Verdict {}

  /** Knows what a member serves and what room it has. */
  interface Source {
    /** Without a Ready condition or any times. Empty until all of it is known. */
    Optional<ClusterStatus> statusOf(Cluster cluster);
  }
}
