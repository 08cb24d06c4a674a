package dev.slipway.fleet.api.schema;

import dev.slipway.core.json.Json;
import tools.jackson.databind.node.ObjectNode;

/** Forms of strings. They are patterns, not CEL, since those cost nothing however deeply nested. */
public enum Syntax {
  API_VERSION,
  JSON_POINTER,
  LABEL_KEY,
  LABEL_VALUE,
  QUANTITY,
  TIME;

  private static final String WORD = "[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?";
  private static final String DOMAIN = "[a-z0-9]([-a-z0-9.]{0,251}[a-z0-9])?";
  private static final String NUMBER = "[+-]?([0-9]+(\\.[0-9]*)?|\\.[0-9]+)";

  /** The schema of such a string. An empty one passes, as it stands for an absent one. */
  ObjectNode schema() {
    return switch (this) {
      case API_VERSION -> matching("([^/]+/)?[^/]+");
      case JSON_POINTER -> matching("/([^~]|~[01])*");
      case LABEL_KEY -> matching("(" + DOMAIN + "/)?" + WORD).put("maxLength", 317);
      case LABEL_VALUE -> matching(WORD).put("maxLength", 63);
      case QUANTITY ->
          Json.object()
              .put("x-kubernetes-int-or-string", true)
              .put("pattern", "^" + NUMBER + "([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$");
      case TIME -> Json.object().put("type", "string").put("format", "date-time");
    };
  }

  private static ObjectNode matching(String pattern) {
    return Json.object().put("type", "string").put("pattern", "^(" + pattern + ")?$");
  }
}
