package dev.slipway.components.installer;

import dev.slipway.core.json.Json;
import dev.slipway.core.yaml.Field;
import java.util.Locale;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/** What a setting may hold. Narrow types keep a user's text from meaning anything to a chart. */
public enum ValueType {
  BOOLEAN,
  COUNT,
  PORT,
  QUANTITY,
  HEAP,
  TEXT,
  SECRET,
  WORD,
  NAME,
  PATH,
  LOGFILE,
  URL,
  REGISTRY,
  HOST,
  HOSTS,
  ADDRESSES,
  LABELS,
  RESOURCES,
  SWITCHES,
  LIST,
  MAP;

  String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  JsonNode read(Field field) {
    return switch (this) {
      case BOOLEAN -> field.bool().map(Json::tree).orElse(MissingNode.getInstance());
      case COUNT -> Values.number(field, 0, Integer.MAX_VALUE);
      case PORT -> Values.number(field, 1, 65_535);
      case QUANTITY -> Values.quantity(field);
      case TEXT -> Values.text(Values.holdsTemplate(field) ? "" : field.text());
      case SECRET -> Values.text(field.secretText());
      case HEAP, WORD, NAME, PATH, LOGFILE, URL, REGISTRY, HOST ->
          Shape.valueOf(name()).read(field);
      case HOSTS -> Values.commaList(field, Shape.HOST);
      case ADDRESSES -> Values.commaList(field, Shape.ADDRESS);
      case LABELS -> Values.labels(field);
      case RESOURCES -> Values.resources(field);
      case SWITCHES -> Values.switches(field);
      case LIST -> Values.verbatim(field, field.node().isArray(), "a list");
      case MAP -> Values.verbatim(field, field.node().isObject(), "a map of keys and values");
    };
  }
}
