package dev.slipway.components.catalogue;

import dev.slipway.core.json.Json;
import tools.jackson.databind.JsonNode;

/** Matches objects against the parts of them that a proof spells out. */
final class Patterns {
  private Patterns() {}

  /**
   * A map matches if each of its keys does, and a key may be a JSON pointer. A list matches if each
   * item matches some item. Text after a tilde must be contained; other values must read the same.
   */
  static boolean matches(JsonNode pattern, JsonNode actual) {
    if (pattern.isObject()) {
      return actual.isObject()
          && pattern.properties().stream()
              .allMatch(
                  entry ->
                      matches(
                          entry.getValue(),
                          entry.getKey().startsWith("/")
                              ? actual.at(entry.getKey())
                              : actual.path(entry.getKey())));
    }
    if (pattern.isArray()) {
      return actual.isArray()
          && Json.items(pattern)
              .allMatch(item -> Json.items(actual).anyMatch(other -> matches(item, other)));
    }
    if (actual.isMissingNode() || actual.isContainer()) {
      return pattern.isNull() && actual.isMissingNode();
    }
    String text = pattern.asString("");
    return text.startsWith("~")
        ? actual.asString("").contains(text.substring(1))
        : actual.asString("").equals(text);
  }
}
