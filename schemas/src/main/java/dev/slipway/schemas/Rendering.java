package dev.slipway.schemas;

import dev.slipway.core.json.Json;
import dev.slipway.core.yaml.Yaml;
import java.util.Collection;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Writes forms as JSON Schema, as leniently as the readers read: keys and choices in any case,
 * numbers and booleans in quotes, one value for a list of one, and null or "" for what is unset.
 *
 * <p>Only the usual spelling is one that an editor would complete. {@code doNotSuggest}, {@code
 * deprecationMessage} and {@code patternErrorMessage} are the keywords of editors, which other
 * validators pass over.
 */
final class Rendering {
  private static final String OFF = "asks-for-nothing";
  private static final JsonNode ASKS_FOR_NOTHING =
      Yaml.parse(
          """
      anyOf:
      - const: false
      - const: 0
      - {type: [string, "null"], pattern: "^(0|false)?$"}
      - {type: array, items: {$ref: "#/definitions/%1$s"}}
      - {type: object, additionalProperties: {$ref: "#/definitions/%1$s"}}
      - {type: object, properties: {enabled: {const: false}}, required: [enabled]}
      """
              .formatted(OFF));
  private static final List<String> BOOLEANS =
      List.of("true", "false", "yes", "no", "y", "n", "on", "off");
  private static final int LAST_PORT = 65_535;

  private final Outline outline;
  private final ObjectNode definitions;

  /** Adds to the definitions whatever its schemas refer to. */
  Rendering(Outline outline, ObjectNode definitions) {
    this.outline = outline;
    this.definitions = definitions;
  }

  static ObjectNode reference(String definition) {
    return Json.object().put("$ref", "#/definitions/" + definition);
  }

  /** The schema of a form at a path, which only serves to name definitions. */
  ObjectNode of(Form form, String path) {
    return switch (form) {
      case Form.Scalar scalar -> scalar(scalar);
      case Form.Choice choice -> choice(choice);
      case Form.ListOf(Form item) -> list(item, path);
      case Form.MapOf(Form value) -> map().set("additionalProperties", of(value, path + ".value"));
      case Form.Mapping mapping -> map().setAll(keys(mapping, path));
      case Form.Named(String section) -> referring(section, outline.section(section));
      case Form.MapOr(Form map, Form.Scalar scalar) -> mapOr(of(map, path), scalar);
    };
  }

  /** All that is said of a map's keys, and nothing of its type. */
  ObjectNode keys(Form.Mapping mapping, String path) {
    ObjectNode schema = Json.object();
    ObjectNode properties = schema.putObject("properties");
    for (Key key : mapping.keys()) {
      properties.set(key.name(), key(key, path + "." + key.name()));
      if (key.required()) {
        schema.withArrayProperty("required").add(key.name());
      }
    }
    if (mapping.others() != null) {
      return schema.set("additionalProperties", key(mapping.others(), path + ".other"));
    }
    // Keys that begin with x- are where files keep their anchors.
    schema
        .putObject("patternProperties")
        .putObject("^(x-.*|" + anyCase(properties.propertyNames()) + ")$");
    return schema.put("additionalProperties", false);
  }

  private ObjectNode key(Key key, String path) {
    Caveat caveat = key.caveat();
    String description = (caveat == null ? "" : caveat.kind().preface) + key.description();
    ObjectNode schema = Json.object().put("description", description).setAll(of(key.form(), path));
    if (!key.unset().isEmpty()) {
      boolean typed = key.form() instanceof Form.Scalar scalar && scalar != Form.Scalar.TEXT;
      schema.set("default", typed ? Json.parse(key.unset()) : Json.tree(key.unset()));
    }
    if (caveat != null) {
      schema.put("doNotSuggest", true);
    }
    if (caveat != null && caveat.kind().underlined) {
      ObjectNode unlessHarmless = Json.object().set("if", harmless(caveat));
      unlessHarmless.putObject("else").put("deprecationMessage", description);
      schema.withArrayProperty("allOf").add(unlessHarmless);
    }
    return schema;
  }

  /** Not an enum, which a hover would show as the values that are allowed. */
  private ObjectNode harmless(Caveat caveat) {
    ArrayNode cases =
        Json.array().add(typed("string", "array").put("maxLength", 0).put("maxItems", 0));
    caveat.harmless().forEach(value -> cases.addObject().set("const", value));
    if (caveat.harmlessIfOff()) {
      definitions.set(OFF, ASKS_FOR_NOTHING.deepCopy());
      cases.add(reference(OFF));
    }
    return Json.object().set("anyOf", cases);
  }

  private ObjectNode referring(String definition, Form.Mapping mapping) {
    if (!definitions.has(definition)) {
      definitions.putObject(definition).setAll(keys(mapping, definition));
    }
    return map().set("allOf", Json.array().add(reference(definition)));
  }

  private ObjectNode list(Form item, String path) {
    ObjectNode one =
        switch (item) {
          case Form.Mapping mapping -> referring(path, mapping);
          case Form.MapOr(Form.Mapping mapping, Form.Scalar scalar) ->
              mapOr(referring(path, mapping), scalar);
          default -> of(item, path);
        };
    if (item == Form.Scalar.TEXT) {
      return typed("array", "string", "number", "boolean").set("items", one);
    }
    // Under a condition, so that an editor completes an empty value as a list.
    ObjectNode schema = typed("array", "object", "string").set("items", one);
    schema.putObject("if").putArray("type").add("object").add("string");
    return schema.set("then", one.deepCopy());
  }

  private static ObjectNode mapOr(ObjectNode map, Form.Scalar scalar) {
    ObjectNode either = map.remove(List.of("type", "pattern", "patternErrorMessage"));
    return scalar == Form.Scalar.TEXT
        ? either.setAll(typed("object", "string", "number"))
        : either.setAll(
            matching(
                typed("object", "boolean", "string"),
                anyCase(List.of("no", "off")),
                "a map, or false"));
  }

  private static ObjectNode map() {
    return matching(typed("object", "string"), "", "a map of keys and values");
  }

  private static ObjectNode scalar(Form.Scalar scalar) {
    return switch (scalar) {
      case TEXT -> textOr(Yaml.parse("{not: {type: [object, array]}}"));
      case BOOL -> matching(typed("boolean", "string"), anyCase(BOOLEANS), "true or false");
      case NUMBER -> matching(typed("integer", "string"), "[-+]?[0-9]+", "a whole number");
      case PORT -> scalar(Form.Scalar.NUMBER).put("minimum", 0).put("maximum", LAST_PORT);
      case FALSE -> Json.object().put("const", false);
      case ANY -> textOr(Json.object());
    };
  }

  /** Editors would offer true and false for a list of types, and write no colon without any. */
  private static ObjectNode textOr(JsonNode other) {
    return Json.object()
        .set("anyOf", Json.array().add(Json.object().put("type", "string")).add(other));
  }

  private static ObjectNode choice(Form.Choice choice) {
    List<String> all =
        Stream.concat(choice.offered().stream(), choice.tolerated().stream()).toList();
    // A user's own setting may choose among numbers.
    boolean words = all.stream().allMatch(word -> word.matches("(?!true$|false$)[A-Za-z].*"));
    ObjectNode schema =
        matching(
            words ? typed("string") : typed("string", "number", "boolean"),
            anyCase(all),
            "one of " + String.join(", ", choice.offered()));
    // The pattern decides. The enum is what editors complete.
    ArrayNode either = schema.putArray("anyOf");
    either.addObject().set("enum", Json.tree(choice.offered()));
    either.addObject();
    return schema;
  }

  private static ObjectNode typed(String... types) {
    ObjectNode schema = Json.object();
    ArrayNode list = schema.putArray("type");
    Stream.of(types).forEach(list::add);
    list.add("null");
    return schema;
  }

  /** A pattern concerns only text, and blank text is unset. */
  private static ObjectNode matching(ObjectNode schema, String pattern, String what) {
    return schema
        .put("pattern", pattern.isEmpty() ? "^\\s*$" : "^\\s*(" + pattern + ")?\\s*$")
        .put("patternErrorMessage", "This must be " + what + ".");
  }

  /** JSON Schema's patterns have no flag for this. */
  private static String anyCase(Collection<String> words) {
    return words.stream()
        .map(
            word -> word.codePoints().mapToObj(Rendering::eitherCase).collect(Collectors.joining()))
        .collect(Collectors.joining("|"));
  }

  private static String eitherCase(int character) {
    String lower = Character.toString(Character.toLowerCase(character));
    String upper = Character.toString(Character.toUpperCase(character));
    if (!lower.equals(upper)) {
      return "[" + lower + upper + "]";
    }
    return "\\^$.|?*+()[]{}".contains(lower) ? "\\" + lower : lower;
  }
}
