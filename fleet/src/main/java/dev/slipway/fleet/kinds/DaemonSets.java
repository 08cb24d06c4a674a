package dev.slipway.fleet.kinds;

import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** DaemonSets, whose size each member decides. */
final class DaemonSets extends Workloads {
  DaemonSets() {
    super(
        new Counters(
            List.of(
                "currentNumberScheduled",
                "numberMisscheduled",
                "desiredNumberScheduled",
                "numberReady"),
            List.of("updatedNumberScheduled", "numberAvailable", "numberUnavailable")));
  }

  @Override
  public void strip(ObjectNode manifest) {
    Trees.removeAnnotations(manifest, "deprecated.daemonset.template.generation");
  }

  @Override
  boolean serves(JsonNode spec, JsonNode status) {
    long desired = count(status, "desiredNumberScheduled");
    return count(status, "numberAvailable") >= desired
        && (onDelete(spec) || count(status, "updatedNumberScheduled") >= desired);
  }

  @Override
  boolean looksRolledOut(JsonNode spec, JsonNode status) {
    return serves(spec, status);
  }
}
