package dev.slipway.fleet.kinds;

import dev.slipway.core.json.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

/** Small edits to JSON trees, spelled as an API server spells them. */
final class Trees {
  private Trees() {}

  /** Whether the tree holds no value at all, like a new Service's {@code loadBalancer: {}}. */
  static boolean isEmpty(JsonNode tree) {
    return tree.isContainer()
        ? tree.valueStream().allMatch(Trees::isEmpty)
        : tree.isNull() || tree.isMissingNode();
  }

  /** Whether the tree is empty but for zeros, as a status is that no controller has written. */
  static boolean isBlank(JsonNode tree) {
    return tree.valueStream()
        .allMatch(value -> isEmpty(value) || (value.isNumber() && Json.number(value) == 0));
  }

  /** Trees compare by the type of a number too, and a parsed one has the narrowest that fits. */
  static void putNumber(ObjectNode object, String field, long value) {
    if (value == (int) value) {
      object.put(field, (int) value);
    } else {
      object.put(field, value);
    }
  }

  static void putUnlessZero(ObjectNode object, String field, long value) {
    if (value != 0) {
      putNumber(object, field, value);
    }
  }

  static void putUnlessEmpty(ObjectNode object, String field, String value) {
    if (!value.isEmpty()) {
      object.put(field, value);
    }
  }

  /** Sets a list, or removes the field if there are no items. */
  static void setList(JsonNode object, String field, List<? extends JsonNode> items) {
    if (items.isEmpty()) {
      remove(object, field);
    } else if (object instanceof ObjectNode target) {
      ArrayNode list = target.putArray(field);
      items.forEach(item -> list.add(item.deepCopy()));
    }
  }

  /** A new object with those of the fields that the source has. */
  static ObjectNode pick(JsonNode source, String... fields) {
    ObjectNode picked = Json.object();
    for (String field : fields) {
      copy(source, picked, field);
    }
    return picked;
  }

  /** Copies a field, if the source has it. */
  static void copy(JsonNode source, JsonNode target, String field) {
    if (source.hasNonNull(field) && target instanceof ObjectNode object) {
      object.set(field, source.path(field).deepCopy());
    }
  }

  static void remove(JsonNode object, String... fields) {
    if (object instanceof ObjectNode target) {
      target.remove(List.of(fields));
    }
  }

  /** Removes entries from a map such as {@code labels}, and the map if that empties it. */
  static void removeEntries(JsonNode parent, String map, String... keys) {
    remove(parent.path(map), keys);
    if (parent.path(map).isEmpty()) {
      remove(parent, map);
    }
  }

  static void removeAnnotations(ObjectNode manifest, String... keys) {
    removeEntries(manifest.path("metadata"), "annotations", keys);
  }

  static void removeItems(JsonNode parent, String list, Predicate<JsonNode> unwanted) {
    setList(parent, list, Json.items(parent.path(list)).filter(unwanted.negate()).toList());
  }

  /**
   * Adds the items that only the observed list has. Its order is kept, since a pod may not change
   * even that; where both lists have an item, the desired one wins.
   */
  static void unite(
      JsonNode desired, JsonNode observed, String list, Function<JsonNode, JsonNode> identity) {
    List<JsonNode> unmatched = new ArrayList<>(Json.items(desired.path(list)).toList());
    List<JsonNode> united = new ArrayList<>();
    for (JsonNode item : observed.path(list)) {
      int match = unmatched.stream().map(identity).toList().indexOf(identity.apply(item));
      united.add(match < 0 ? item : unmatched.remove(match));
    }
    united.addAll(unmatched);
    setList(desired, list, united);
  }

  /** The first item whose field holds this text; a missing node if there is none. */
  static JsonNode find(JsonNode list, String field, String text) {
    return Json.items(list)
        .filter(item -> Json.text(item.path(field)).equals(text))
        .findFirst()
        .orElseGet(MissingNode::getInstance);
  }
}
