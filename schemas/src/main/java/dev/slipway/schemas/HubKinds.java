package dev.slipway.schemas;

import dev.slipway.core.json.Json;
import dev.slipway.fleet.api.FleetResources;
import dev.slipway.fleet.api.crd.Definitions;
import dev.slipway.fleet.api.crd.ServiceDefinitions;
import dev.slipway.kube.object.Resource;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** The kinds that a hub serves, with JSON Schemas made from the very CRDs that it installs. */
final class HubKinds {
  /** Users write these under other names than the hub stores them under. */
  private static final Map<String, Resource> SERVED_AS =
      Map.of(
          FleetResources.MEMBERS.kind().name(),
          FleetResources.CLUSTERS,
          FleetResources.SEARCH_SCOPES.kind().name(),
          FleetResources.REGISTRIES);

  private static final Pattern WITHOUT_EFFECT = Pattern.compile(".*\\b(no|without) effect:.*");
  private static final Pattern FORMER =
      Pattern.compile("(Deprecated|An older spelling|Older form)\\b.*");

  private HubKinds() {}

  /** Each with its OpenAPI schema. */
  static Map<Kind, JsonNode> all() {
    Map<Kind, JsonNode> kinds = new LinkedHashMap<>();
    Stream.concat(Definitions.all().stream(), ServiceDefinitions.standard().stream())
        .map(definition -> definition.path("spec"))
        .forEach(
            spec -> {
              JsonNode schema = spec.at("/versions/0/schema/openAPIV3Schema");
              kinds.put(kind(spec, Json.text(schema.path("description"))), schema);
            });
    return kinds;
  }

  private static Kind kind(JsonNode spec, String description) {
    String name = Json.text(spec.at("/names/kind"));
    String apiVersion =
        Json.text(spec.path("group")) + "/" + Json.text(spec.at("/versions/0/name"));
    Resource served = SERVED_AS.get(name);
    if (served != null) {
      name = served.kind().name();
      apiVersion = served.kind().group() + "/" + served.kind().version();
    }
    String word =
        name.equals("Cluster")
            ? "karmada-cluster"
            : name.replaceAll("(?<=[a-z])(?=[A-Z])", "-").toLowerCase(Locale.ROOT);
    return new Kind(word, name, List.of(apiVersion), description);
  }

  /** Nobody writes a status, so any passes. */
  static ObjectNode document(JsonNode openApi, ObjectNode metadata) {
    ObjectNode schema = converted(openApi);
    ObjectNode properties = schema.withObjectProperty("properties").set("metadata", metadata);
    properties
        .putObject("status")
        .put("description", "The hub writes it.")
        .put("doNotSuggest", true);
    return schema;
  }

  /**
   * As kubectl judges: a key that is not listed is an error, and null is unset. CEL is left out.
   */
  private static ObjectNode converted(JsonNode openApi) {
    ObjectNode schema = Json.object();
    openApi
        .asObject()
        .forEachEntry(
            (keyword, value) -> {
              switch (keyword) {
                case "properties" -> {
                  ObjectNode properties = schema.putObject(keyword);
                  value
                      .asObject()
                      .forEachEntry(
                          (key, inner) ->
                              properties.set(key, property(inner, isRequired(openApi, key))));
                  schema.put("additionalProperties", false);
                }
                case "items", "additionalProperties" -> schema.set(keyword, converted(value));
                case "required" ->
                    schema.set(
                        keyword,
                        Json.tree(
                            Json.strings(value).stream()
                                .filter(key -> isRequired(openApi, key))
                                .toList()));
                case "x-kubernetes-int-or-string" ->
                    schema.putArray("type").add("string").add("integer");
                default -> {
                  if (!keyword.startsWith("x-") && !keyword.equals("format")) {
                    schema.set(keyword, value.deepCopy());
                  }
                }
              }
            });
    return schema;
  }

  /** The server fills in defaults before it looks. */
  private static boolean isRequired(JsonNode map, String key) {
    return Json.strings(map.path("required")).contains(key)
        && !map.path("properties").path(key).has("default");
  }

  private static ObjectNode property(JsonNode openApi, boolean required) {
    ObjectNode schema = converted(openApi);
    JsonNode type = schema.path("type");
    if (!required && !type.isMissingNode()) {
      schema.set(
          "type", (type instanceof ArrayNode types ? types : Json.array().add(type)).add("null"));
      if (schema.remove("enum") instanceof ArrayNode choices) {
        ArrayNode either = schema.putArray("anyOf");
        either.addObject().set("enum", choices);
        either.addObject().put("type", "null");
      }
    }
    String description = Json.text(schema.path("description"));
    if (WITHOUT_EFFECT.matcher(description).matches()) {
      schema.put("deprecationMessage", description).put("doNotSuggest", true);
    } else if (FORMER.matcher(description).matches()) {
      schema.put("doNotSuggest", true);
    }
    return schema;
  }
}
