package dev.slipway.cluster.config;

import dev.slipway.core.json.Json;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Lays a user's component configuration over ours. */
final class Overlay {
  private Overlay() {}

  /** Objects merge at every depth, a null removes, and all else replaces. */
  static ObjectNode document(String apiVersion, String kind, ObjectNode ours, ObjectNode users) {
    ObjectNode document = Json.object().put("apiVersion", apiVersion).put("kind", kind);
    merge(document, ours);
    merge(document, users);
    return document.put("apiVersion", apiVersion).put("kind", kind);
  }

  private static void merge(ObjectNode target, JsonNode overlay) {
    overlay.forEachEntry(
        (key, value) -> {
          if (value.isNull()) {
            target.remove(key);
          } else if (value.isObject()) {
            merge(
                target.get(key) instanceof ObjectNode inner ? inner : target.putObject(key), value);
          } else {
            target.set(key, value.deepCopy());
          }
        });
  }
}
