package dev.slipway.fleetfile.plan;

import dev.slipway.core.finding.Finding;
import java.util.List;

/** What a member's own API server says, from here. */
public sealed interface Contact {
  /**
   * It answers.
   *
   * @param id as a Cluster has it
   * @param agentImage "" if no agent is installed
   */
  record Reached(String id, String agentImage) implements Contact {}

  /** It does not, or it is not built yet. */
  record Unreached(List<Finding> why) implements Contact {}
}
