package dev.slipway.simulator;

import dev.slipway.core.json.Json;
import dev.slipway.kube.object.Condition;
import java.time.Instant;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Changes conditions in place, since those of pods and nodes have fields beyond the standard. */
final class Conditions {
  private Conditions() {}

  /** Leaves alone every condition that already says what it should. */
  static void set(ObjectNode status, List<Condition> wanted, Instant now) {
    ArrayNode nodes = status.withArrayProperty("conditions");
    List<Condition> old = Json.items(nodes).map(node -> Json.read(node, Condition.class)).toList();
    List<Condition> merged = Condition.merge(old, wanted, now);
    List<JsonNode> next =
        merged.stream()
            .map(one -> old.contains(one) ? nodes.get(old.indexOf(one)) : Json.tree(one))
            .toList();
    nodes.removeAll().addAll(next);
  }
}
