package dev.slipway.aws.kops;

import static java.util.Objects.requireNonNull;

import dev.slipway.core.json.Json;
import dev.slipway.core.yaml.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Treats the fields of one section as {@code fields.txt} says, and holds what they come to. */
final class Table {
  /** A flag, with the field that it is from. */
  record Setting(String name, String value, Field source) {}

  private static final Map<String, List<FieldRow>> SECTIONS = FieldRow.bySection();

  private final List<Setting> flags = new ArrayList<>();
  private final ObjectNode values = Json.object();

  static Table read(String section, Field map) {
    return new Table().add(section, map);
  }

  /** For a part with a switch. The fields of one that is off ask for nothing. */
  static Optional<Table> ifEnabled(String section, Field part, boolean usually) {
    Field enabled = part.get("enabled");
    if (enabled.bool().orElse(usually)) {
      return Optional.of(read(section, part));
    }
    skip(section, part);
    if (!enabled.isSet() && !part.isOff()) {
      part.warning(
          "field-ignored",
          part.path() + " has no effect: it is off unless enabled is true.",
          "Set enabled to true, or remove it.");
    }
    return Optional.empty();
  }

  static void skip(String section, Field map) {
    requireNonNull(SECTIONS.get(section)).forEach(row -> map.get(row.key()));
  }

  /** Reads a further map, whose fields replace those that were read before. */
  Table add(String section, Field map) {
    for (FieldRow row : requireNonNull(SECTIONS.get(section))) {
      Field field = map.get(row.key());
      if (field.isSet() && !(field.node().isArray() && field.node().isEmpty())) {
        treat(row, field);
      }
    }
    return this;
  }

  List<Setting> flags() {
    return List.copyOf(flags);
  }

  ObjectNode values() {
    return values;
  }

  void flag(String name, List<String> repeats, Field source) {
    flags.removeIf(flag -> flag.name.equals(name));
    repeats.forEach(value -> flags.add(new Setting(name, value, source)));
  }

  private void treat(FieldRow row, Field field) {
    switch (row.treatment()) {
      case "flag" ->
          value(row, field).ifPresent(value -> flag(row.argument(), List.of(joined(value)), field));
      case "flags" -> flag(row.argument(), field.texts(), field);
      case "value" -> value(row, field).ifPresent(value -> put(row.argument(), value));
      default -> {
        if (!isUsual(row, field)) {
          report(row, field);
        }
      }
    }
  }

  private static boolean isUsual(FieldRow row, Field field) {
    if (row.argument().equals("off")) {
      Field enabled = field.child("enabled");
      return field.isOff() || (enabled.isSet() && enabled.isOff());
    }
    return !row.argument().isEmpty() && field.typed().strip().equalsIgnoreCase(row.argument());
  }

  private static void report(FieldRow row, Field field) {
    if (row.isUnbuilt()) {
      Unbuilt.lacks(field, "Remove it; " + Unbuilt.PAGE + " says what can take its place.");
    } else {
      Unbuilt.warn(field, row.whyIgnored());
    }
  }

  private static Optional<JsonNode> value(FieldRow row, Field field) {
    Optional<?> value =
        switch (row.type()) {
          case "bool" -> field.bool();
          case "number" -> number(field);
          case "duration" -> Forms.duration(field).map(_ -> field.text());
          case "list" -> Optional.of(field.texts());
          case "map" -> Optional.of(map(row, field));
          default -> Optional.of(field.text()).filter(text -> !text.isEmpty());
        };
    return value.map(Json::tree);
  }

  /** Some limits are lifted with -1. */
  private static Optional<Long> number(Field field) {
    return field.typed().strip().equals("-1")
        ? Optional.of(-1L)
        : field.number(Long.MAX_VALUE).stream().boxed().findFirst();
  }

  private static ObjectNode map(FieldRow row, Field field) {
    ObjectNode map = Json.object();
    new TreeMap<>(field.entries())
        .forEach(
            (key, entry) -> {
              if (row.key().equals("featureGates")) {
                entry.bool().ifPresent(on -> map.put(key, on));
              } else {
                map.put(key, entry.block());
              }
            });
    return map;
  }

  private static String joined(JsonNode value) {
    if (value.isObject()) {
      return value.properties().stream()
          .map(entry -> entry.getKey() + "=" + entry.getValue().asString())
          .collect(Collectors.joining(","));
    }
    return value.isArray() ? String.join(",", Json.strings(value)) : value.asString();
  }

  private void put(String path, JsonNode value) {
    int slash = path.lastIndexOf('/');
    (slash < 0 ? values : values.withObject("/" + path.substring(0, slash)))
        .set(path.substring(slash + 1), value);
  }
}
