package dev.slipway.aws.kops;

import dev.slipway.aws.spec.Addons;
import dev.slipway.cluster.spec.Origins;
import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Position;
import dev.slipway.core.json.Json;
import dev.slipway.core.text.Prose;
import dev.slipway.core.yaml.Field;
import dev.slipway.core.yaml.Words;
import dev.slipway.core.yaml.Yaml;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * What kOps's fields cannot say of an add-on: that it is off, or any value of its chart. An
 * annotation of the Cluster says it, so that the file stays one that kOps reads.
 */
final class AddonAnnotations {
  private static final String PREFIX = "addons.slipway.dev/";

  private AddonAnnotations() {}

  static Addons over(Addons addons, Field cluster) {
    Map<Addons.Kind, ObjectNode> values = new EnumMap<>(Addons.Kind.class);
    values.putAll(addons.values());
    List<String> words = Stream.of(Addons.Kind.values()).map(Addons.Kind::word).toList();
    annotations(cluster)
        .forEach(
            (word, field) -> {
              if (words.contains(word)) {
                read(field, List.of(Addons.Kind.values()).get(words.indexOf(word)), values);
              } else {
                field.error(
                    "addon-unknown",
                    "Slipway has no add-on '%s'.".formatted(Words.shown(word)),
                    Words.didYouMean(word, words) + "It has " + Prose.list(words) + ".");
              }
            });
    return new Addons(
        values,
        addons.ciliumValues(),
        addons.terminationQueue() && values.containsKey(Addons.Kind.TERMINATION_HANDLER));
  }

  /** With the place of each annotation, as {@code addons.NAME}. */
  static Origins placedIn(Origins origins, Field cluster) {
    Map<String, Position> positions = new HashMap<>(origins.positions());
    annotations(cluster)
        .forEach((word, field) -> positions.put("addons." + word, field.position()));
    return new Origins(Map.copyOf(positions));
  }

  private static Map<String, Field> annotations(Field cluster) {
    Field all = cluster.child("metadata").child("annotations");
    Map<String, Field> ours = new LinkedHashMap<>();
    all.keys().stream()
        .filter(key -> key.startsWith(PREFIX))
        .forEach(key -> ours.put(key.substring(PREFIX.length()), all.child(key)));
    return ours;
  }

  private static void read(Field field, Addons.Kind kind, Map<Addons.Kind, ObjectNode> values) {
    JsonNode said = parsed(field.node());
    if (field.typed().equals("off") || (said.isBoolean() && !said.booleanValue())) {
      values.remove(kind);
    } else if (!(said instanceof ObjectNode more)) {
      field.error(
          "bad-value",
          "This is neither \"off\" nor a map of values in YAML.",
          "docs/aws.md shows both.");
    } else if (values.computeIfPresent(kind, (_, ours) -> Json.overlay(ours, more)) == null) {
      field.warning(
          "addon-off",
          "These values have no effect, since %s is off.".formatted(kind.word()),
          "Turn it on in the spec, or remove them.");
    }
  }

  private static JsonNode parsed(JsonNode value) {
    try {
      return value.isString() ? Yaml.parse(value.stringValue()) : value;
    } catch (Failure _) {
      return value;
    }
  }
}
