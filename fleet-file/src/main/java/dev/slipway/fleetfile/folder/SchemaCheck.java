package dev.slipway.fleetfile.folder;

import dev.slipway.core.json.Json;
import dev.slipway.core.yaml.Field;
import dev.slipway.core.yaml.Words;
import dev.slipway.fleet.api.FleetResources;
import dev.slipway.fleet.api.crd.Definitions;
import dev.slipway.kube.object.Kind;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Judges the hub's own kinds by their schemas: keys, types and choices. Their CEL rules need a hub.
 */
final class SchemaCheck {
  private final Map<Kind, JsonNode> schemas = new HashMap<>();

  void check(Kind kind, Field root) {
    if (!kind.group().contains(".") || kind.group().endsWith(".k8s.io")) {
      return;
    }
    if (schemas.isEmpty()) {
      for (ObjectNode definition : Definitions.all()) {
        JsonNode spec = definition.path("spec");
        schemas.put(
            new Kind(
                Json.text(spec.path("group")) + "/" + Json.text(spec.at("/versions/0/name")),
                Json.text(spec.at("/names/kind"))),
            spec.at("/versions/0/schema/openAPIV3Schema"));
      }
    }
    JsonNode schema =
        schemas.get(
            kind.equals(FleetResources.REGISTRIES.kind())
                ? FleetResources.SEARCH_SCOPES.kind()
                : kind);
    if (schema != null) {
      check(schema, root.withValue(root.node().asObject().deepCopy().without("status")));
    }
  }

  private static void check(JsonNode schema, Field field) {
    JsonNode value = field.node();
    String type = Json.text(schema.path("type"));
    if (value.isNull() || type.isEmpty()) {
      return;
    }
    if (!fits(type, value)) {
      field.error(
          "wrong-type",
          "%s must be %s.".formatted(field.path(), inWords(type)),
          "Check the indentation and the quotes; `kubectl explain` describes the field.");
    } else if (value.isArray()) {
      IntStream.range(0, value.size()).forEach(i -> check(schema.path("items"), field.item(i)));
    } else if (value.isObject()) {
      checkKeys(schema, field);
    } else if (value.isString()
        && schema.has("enum")
        && !Json.strings(schema.path("enum")).contains(value.stringValue())) {
      List<String> choices =
          Json.strings(schema.path("enum")).stream().filter(it -> !it.isEmpty()).toList();
      field.error(
          "unknown-value",
          "'%s' is not a value that %s can have."
              .formatted(Words.shown(value.stringValue()), field.path()),
          Words.didYouMean(value.stringValue(), choices)
              + "Choose one of "
              + String.join(", ", choices)
              + ".");
    }
  }

  private static void checkKeys(JsonNode schema, Field map) {
    JsonNode known = schema.path("properties");
    Set<String> explained = new HashSet<>();
    for (String key : map.keys()) {
      if (known.has(key)) {
        check(known.path(key), map.child(key));
      } else if (schema.has("additionalProperties")) {
        check(schema.path("additionalProperties"), map.child(key));
      } else if (!known.isEmpty() && !schema.has("x-kubernetes-preserve-unknown-fields")) {
        Optional<String> meant = Words.nearest(key, known.propertyNames());
        meant.ifPresent(explained::add);
        map.child(key)
            .error(
                meant.isPresent() ? "misspelt-key" : "unknown-key",
                "'%s' is not a known key here, so the hub would refuse it."
                    .formatted(Words.shown(key)),
                meant
                    .map(it -> "Did you mean '" + it + "'?")
                    .orElse(
                        "Check the indentation. Known here: "
                            + String.join(", ", known.propertyNames())
                            + "."));
      }
    }
    Json.strings(schema.path("required")).stream()
        .filter(
            key ->
                !map.node().hasNonNull(key)
                    && !explained.contains(key)
                    && !known.path(key).has("default"))
        .forEach(
            key ->
                map.child(key)
                    .error(
                        "object-incomplete",
                        map.child(key).path() + " is required.",
                        "Add it; `kubectl explain` describes the field."));
  }

  private static boolean fits(String type, JsonNode value) {
    return switch (type) {
      case "object" -> value.isObject();
      case "array" -> value.isArray();
      case "string" -> value.isString();
      case "boolean" -> value.isBoolean();
      case "integer" -> value.isNumber() && value.canConvertToExactIntegral();
      default -> value.isNumber();
    };
  }

  private static String inWords(String type) {
    return switch (type) {
      case "object" -> "a map of keys and values";
      case "array" -> "a list";
      case "string" -> "text";
      case "boolean" -> "true or false";
      case "integer" -> "a whole number";
      default -> "a number";
    };
  }
}
