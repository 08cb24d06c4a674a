package dev.slipway.fleet.kinds;

import dev.slipway.core.json.Json;
import dev.slipway.kube.object.KubeObject;
import java.util.List;
import java.util.Optional;
import java.util.function.ToLongFunction;
import tools.jackson.databind.node.ObjectNode;

/**
 * The numbers in a kind's status that add up across members.
 *
 * @param always those that a server writes even when they are zero
 * @param optional those that it then leaves out
 */
record Counters(List<String> always, List<String> optional) {
  /** The copy's counters and generations; empty until its controller has written them. */
  Optional<ObjectNode> reflect(KubeObject observed) {
    if (Trees.isBlank(observed.status())) {
      return Optional.empty();
    }
    ObjectNode reflected = of(field -> Json.number(observed.status().path(field)));
    Trees.copy(observed.status(), reflected, Reports.OBSERVED_GENERATION);
    return Optional.of(Reports.stamp(reflected, Reports.GENERATION, observed));
  }

  /** The sums, and the generation that all members have observed. */
  ObjectNode sum(Reports reports) {
    ObjectNode status = of(reports::sum);
    Trees.putUnlessZero(status, Reports.OBSERVED_GENERATION, reports.observedGeneration());
    return status;
  }

  private ObjectNode of(ToLongFunction<String> value) {
    ObjectNode status = Json.object();
    always.forEach(field -> Trees.putNumber(status, field, value.applyAsLong(field)));
    optional.forEach(field -> Trees.putUnlessZero(status, field, value.applyAsLong(field)));
    return status;
  }
}
