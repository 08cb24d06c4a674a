package dev.slipway.doctor.rules.admission;

import dev.slipway.doctor.graph.Cause;
import dev.slipway.doctor.view.Cluster;
import java.util.Optional;

/** One of the API server's checks of a new pod. */
interface Gate {
  /** Whether the refusal on record is in this check's words. */
  boolean spoke(Attempt attempt);

  /** Why it refuses, judged by today's objects; empty if it no longer does, or never did. */
  Optional<Cause> objection(Cluster cluster, Attempt attempt);
}
