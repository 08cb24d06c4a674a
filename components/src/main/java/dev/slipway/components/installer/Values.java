package dev.slipway.components.installer;

import dev.slipway.core.json.Json;
import dev.slipway.core.yaml.Field;
import dev.slipway.kube.object.Quantity;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

/** Turns fields into normal values. What is unset or bad becomes a missing node. */
final class Values {
  private static final JsonNode UNSET = MissingNode.getInstance();
  private static final Pattern QUALIFIED_NAME =
      Pattern.compile("([a-z0-9.-]+/)?[A-Za-z0-9][\\w.-]*");

  private Values() {}

  static void reject(Field field, String expected) {
    field.error(
        "bad-value", field.path() + " must be " + expected + ".", "Correct it, or remove it.");
  }

  static JsonNode text(String text) {
    return text.isEmpty() ? UNSET : Json.tree(text);
  }

  static JsonNode number(Field field, int least, int most) {
    OptionalLong number = field.number(most);
    if (number.isEmpty()) {
      return UNSET;
    }
    if (number.getAsLong() < least) {
      reject(field, "at least " + least);
      return UNSET;
    }
    return Json.tree((int) number.getAsLong());
  }

  static JsonNode quantity(Field field) {
    String text = field.text();
    if (!text.isEmpty() && Quantity.parse(text).filter(amount -> amount.signum() >= 0).isEmpty()) {
      reject(field, "a quantity, such as 500m or 20Gi");
      return UNSET;
    }
    return text(text);
  }

  static JsonNode commaList(Field field, Shape shape) {
    ArrayNode list = Json.array();
    for (Field item : field.items()) {
      Stream.of(item.text().split(",", -1))
          .map(String::strip)
          // The samples say localhost where they mean that none is known.
          .filter(text -> !text.isEmpty() && !text.equals("localhost") && shape.accepts(item, text))
          .forEach(list::add);
    }
    return unlessEmpty(list);
  }

  static JsonNode labels(Field field) {
    ObjectNode labels = Json.object();
    named(field)
        .forEach(
            (key, value) -> {
              String text = value.text();
              if (Shape.LABEL.accepts(value, text)) {
                labels.put(key, text);
              }
            });
    return unlessEmpty(labels);
  }

  static JsonNode resources(Field field) {
    ObjectNode resources = Json.object();
    for (String bound : List.of("requests", "limits")) {
      named(field.get(bound))
          .forEach(
              (name, value) -> {
                JsonNode amount = quantity(value);
                if (!amount.isMissingNode()) {
                  resources.withObjectProperty(bound).set(name, amount);
                }
              });
    }
    return unlessEmpty(resources);
  }

  private static Map<String, Field> named(Field map) {
    Map<String, Field> named = new LinkedHashMap<>();
    map.entries()
        .forEach(
            (key, value) -> {
              if (QUALIFIED_NAME.matcher(key).matches()) {
                named.put(key, value);
              } else if (map.node().has(key)) {
                reject(value, "under a key such as cpu or example.com/role");
              }
            });
    return named;
  }

  /** A list of things that each have a name and a switch. */
  static JsonNode switches(Field field) {
    ArrayNode list = Json.array();
    for (Field item : field.items()) {
      JsonNode name = Shape.NAME.read(item.get("name"));
      boolean enabled = item.get("enabled").isTrue();
      if (!name.isMissingNode()) {
        list.addObject().put("enabled", enabled).set("name", name);
      } else if (!item.get("name").isSet()) {
        reject(item, "given a name");
      }
    }
    return unlessEmpty(list);
  }

  static JsonNode verbatim(Field field, boolean fits, String expected) {
    if (field.isSet() && !fits) {
      reject(field, expected);
    }
    return fits && !holdsTemplate(field) ? unlessEmpty(field.node().deepCopy()) : UNSET;
  }

  /** Many charts run their values as templates, which could read any Secret of the cluster. */
  static boolean holdsTemplate(Field field) {
    boolean holds = field.node().toString().contains("{{");
    if (holds) {
      reject(field, "free of '{{', which a chart would run as a template");
    }
    return holds;
  }

  private static JsonNode unlessEmpty(JsonNode container) {
    return container.isEmpty() ? UNSET : container;
  }
}
