package dev.slipway.components.installer;

import dev.slipway.core.yaml.Field;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Paths such as {@code common.es.logMaxAge}. */
public final class Dotted {
  private Dotted() {}

  public static List<String> keys(String path) {
    return List.of(path.split("\\.", -1));
  }

  /** Whether a path is the other one, or lies below it. */
  public static boolean isWithin(String path, String other) {
    return path.equals(other) || path.startsWith(other + ".");
  }

  public static JsonNode get(JsonNode tree, String path) {
    JsonNode found = tree;
    for (String key : keys(path)) {
      found = found.path(key);
    }
    return found;
  }

  static Field ask(Field map, String path) {
    Field found = map;
    for (String key : keys(path)) {
      found = found.get(key);
    }
    return found;
  }

  static void set(ObjectNode tree, String path, JsonNode value) {
    List<String> keys = keys(path);
    ObjectNode parent = tree;
    for (String key : keys.subList(0, keys.size() - 1)) {
      parent = parent.withObjectProperty(key);
    }
    parent.set(keys.getLast(), value);
  }
}
