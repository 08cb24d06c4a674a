package dev.slipway.fleet.override;

import dev.slipway.fleet.api.policy.Overriders;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Changes an object's own labels and annotations. */
final class Metadata {
  private static final List<String> MAPS = List.of("labels", "annotations");

  private Metadata() {}

  static void overrideLabels(ObjectNode manifest, Overriders.Entries change) {
    override(manifest, "labels", change);
  }

  static void overrideAnnotations(ObjectNode manifest, Overriders.Entries change) {
    override(manifest, "annotations", change);
  }

  private static void override(ObjectNode manifest, String map, Overriders.Entries change) {
    withBothMaps(
        manifest,
        () -> {
          ObjectNode entries = manifest.withObjectProperty("metadata").withObjectProperty(map);
          change.value().forEach((key, value) -> change(entries, change.operator(), key, value));
        });
  }

  private static void change(
      ObjectNode entries, Overriders.Operator operator, String key, String value) {
    if (operator == Overriders.Operator.REMOVE) {
      entries.remove(key);
    } else if (operator == Overriders.Operator.ADD || entries.has(key)) {
      entries.put(key, value);
    }
  }

  /**
   * Runs a change while both maps exist. Karmada has marked a manifest by the time it overrides it,
   * so policies add {@code /metadata/labels/x} without making the map first.
   */
  static void withBothMaps(ObjectNode manifest, Runnable change) {
    MAPS.forEach(manifest.withObjectProperty("metadata")::withObjectProperty);
    change.run();
    if (manifest.path("metadata") instanceof ObjectNode metadata) {
      for (String map : MAPS) {
        JsonNode entries = metadata.path(map);
        boolean absent = entries.isMissingNode() || entries.isNull();
        if (!absent
            && !(entries.isObject() && entries.valueStream().allMatch(JsonNode::isString))) {
          throw new OverrideException("/metadata/" + map + " must stay a map of strings");
        }
        if (entries.isEmpty()) {
          metadata.remove(map);
        }
      }
    }
  }
}
