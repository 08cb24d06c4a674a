package dev.slipway.core.json;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.exc.StreamReadException;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.cfg.JsonNodeFeature;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The project's one JSON mapping. It follows Kubernetes' own: an absent string, list, map, number
 * or boolean reads as empty, zero or false, and empty and false values are not written. So only
 * absent objects, enums and boxed values are null.
 */
public final class Json {
  /** One object that cannot be read would make every list that holds it unreadable. */
  private static final StreamReadConstraints WHAT_KUBERNETES_STORES =
      StreamReadConstraints.builder().maxNestingDepth(10_100).maxNameLength(4 << 20).build();

  private static final JsonMapper MAPPER = mapper();

  private Json() {}

  private static JsonMapper mapper() {
    JsonMapper.Builder builder =
        JsonMapper.builder(
                JsonFactory.builder().streamReadConstraints(WHAT_KUBERNETES_STORES).build())
            .disable(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
            .changeDefaultPropertyInclusion(_ -> including(JsonInclude.Include.NON_EMPTY))
            .withConfigOverride(
                boolean.class, type -> type.setInclude(including(JsonInclude.Include.NON_DEFAULT)));
    for (Class<?> emptiable : List.of(String.class, List.class, Map.class)) {
      builder.withConfigOverride(
          emptiable, type -> type.setNullHandling(JsonSetter.Value.forValueNulls(Nulls.AS_EMPTY)));
    }
    return builder.build();
  }

  private static JsonInclude.Value including(JsonInclude.Include values) {
    return JsonInclude.Value.construct(values, JsonInclude.Include.ALWAYS);
  }

  public static ObjectNode object() {
    return MAPPER.createObjectNode();
  }

  public static ArrayNode array() {
    return MAPPER.createArrayNode();
  }

  public static JsonNode parse(String text) {
    return MAPPER.readTree(text);
  }

  public static JsonNode parse(byte[] bytes) {
    return MAPPER.readTree(bytes);
  }

  /** Documents that follow one another, as kubectl prints several objects. */
  public static List<JsonNode> parseAll(String text) {
    try (JsonParser parser = MAPPER.createParser(text)) {
      return MAPPER.readValues(parser, JsonNode.class).readAll();
    }
  }

  /**
   * Reads an object with one list that may be too long to hold. Its items are handed over as they
   * come, and the other fields are returned.
   */
  public static ObjectNode parseAround(InputStream in, String list, Consumer<JsonNode> each) {
    ObjectReader parts =
        MAPPER.readerFor(JsonNode.class).without(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);
    try (JsonParser parser = MAPPER.createParser(in)) {
      if (parser.nextToken() != JsonToken.START_OBJECT) {
        throw new StreamReadException(parser, "expected an object");
      }
      ObjectNode rest = object();
      for (String field = parser.nextName(); field != null; field = parser.nextName()) {
        if (parser.nextToken() == JsonToken.START_ARRAY && field.equals(list)) {
          while (parser.nextToken() != JsonToken.END_ARRAY) {
            each.accept(parts.readValue(parser));
          }
        } else {
          rest.set(field, parts.<JsonNode>readValue(parser));
        }
      }
      return rest;
    }
  }

  public static JsonNode tree(Object value) {
    return MAPPER.valueToTree(value);
  }

  /** The tree of a record or a map. */
  public static ObjectNode objectOf(Object value) {
    return (ObjectNode) tree(value);
  }

  /** Reads a record from a tree, ignoring unknown fields. An absent tree reads as an empty one. */
  public static <T> T read(JsonNode tree, Class<T> type) {
    return MAPPER.treeToValue(tree.isMissingNode() || tree.isNull() ? object() : tree, type);
  }

  public static byte[] bytes(Object value) {
    return MAPPER.writeValueAsBytes(value);
  }

  public static String pretty(Object value) {
    return MAPPER.writerWithDefaultPrettyPrinter().writeValueAsString(value);
  }

  /** As {@link #pretty}, for a value too large to hold as text. It closes the stream. */
  public static void write(Object value, OutputStream out) {
    MAPPER.writerWithDefaultPrettyPrinter().writeValue(out, value);
  }

  /** The one spelling that equal trees share, whatever the order of their keys. */
  public static String canonical(JsonNode tree) {
    return MAPPER.writer().with(JsonNodeFeature.WRITE_PROPERTIES_SORTED).writeValueAsString(tree);
  }

  /** Whether two records or trees are the same JSON. A tree's own equality tells int from long. */
  public static boolean same(Object first, Object second) {
    return canonical(tree(first)).equals(canonical(tree(second)));
  }

  /** As Helm lays one file of values over another: maps merge, and all else replaces. */
  public static ObjectNode overlay(ObjectNode ours, ObjectNode users) {
    ObjectNode merged = ours.deepCopy();
    users.forEachEntry(
        (key, value) ->
            merged.set(
                key,
                merged.get(key) instanceof ObjectNode inner && value instanceof ObjectNode over
                    ? overlay(inner, over)
                    : value.deepCopy()));
    return merged;
  }

  /** The node's string, or "" if it is absent or anything else. */
  public static String text(JsonNode node) {
    return node.isString() ? node.stringValue() : "";
  }

  /** The node's number, or 0 if it is absent or anything else. */
  public static long number(JsonNode node) {
    return node.isNumber() ? node.numberValue().longValue() : 0;
  }

  /** Whether the node is the boolean true. */
  public static boolean isTrue(JsonNode node) {
    return node.isBoolean() && node.booleanValue();
  }

  /** The items of an array, or none if the node is anything else. */
  public static Stream<JsonNode> items(JsonNode node) {
    return node.isArray() ? node.valueStream() : Stream.empty();
  }

  /** The strings of an array, in order. */
  public static List<String> strings(JsonNode node) {
    return items(node).map(Json::text).toList();
  }

  /** The entries of an object of strings, such as labels, in order. */
  public static Map<String, String> stringMap(JsonNode node) {
    Map<String, String> entries = new LinkedHashMap<>();
    node.properties().forEach(entry -> entries.put(entry.getKey(), text(entry.getValue())));
    return entries;
  }
}
