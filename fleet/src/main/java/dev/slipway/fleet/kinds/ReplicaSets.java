package dev.slipway.fleet.kinds;

import java.util.List;
import tools.jackson.databind.JsonNode;

/** ReplicaSets and ReplicationControllers, which know no revisions. */
final class ReplicaSets extends ScalableWorkloads {
  ReplicaSets() {
    super(
        new Counters(
            List.of("replicas"),
            List.of("fullyLabeledReplicas", "readyReplicas", "availableReplicas")));
  }

  @Override
  boolean serves(JsonNode spec, JsonNode status) {
    return count(status, "availableReplicas") >= desired(spec);
  }

  @Override
  boolean looksRolledOut(JsonNode spec, JsonNode status) {
    return serves(spec, status);
  }
}
