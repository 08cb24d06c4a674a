package dev.slipway.doctor.gather.trees;

import java.io.InputStream;
import java.io.Reader;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/**
 * Reads JSON into trees that cannot be changed, and in which equal parts are mostly one part: the
 * pods of a workload differ in little but names and times. Bulk that no rule reads is skipped. Safe
 * for many threads.
 */
public final class Trees {
  private static final JsonFactory PARSERS = new JsonFactory();
  private static final JsonNodeFactory NODES = JsonNodeFactory.instance;
  private static final int SLOTS = 1 << 16;

  /** The annotations among these repeat a whole object, with its secrets. */
  private static final Set<String> SKIPPED =
      Set.of(
          "managedFields",
          "openAPIV3Schema",
          "kubectl.kubernetes.io/last-applied-configuration",
          "kapp.k14s.io/original",
          "objectset.rio.cattle.io/applied",
          "banzaicloud.com/last-applied");

  /** A node with its hash, which Jackson would work out anew from all below it. */
  private record Part(JsonNode node, int hash) {}

  /** Each hash has one slot, so this never grows: a collision only costs some sharing. */
  private final AtomicReferenceArray<@Nullable Part> recent = new AtomicReferenceArray<>(SLOTS);

  private final Map<List<String>, Map<String, Integer>> indexes = new ConcurrentHashMap<>();

  public static JsonParser parser(InputStream in) {
    return PARSERS.createParser(ObjectReadContext.empty(), in);
  }

  public static JsonParser parser(Reader in) {
    return PARSERS.createParser(ObjectReadContext.empty(), in);
  }

  /** The value at whose first token the parser stands. */
  public JsonNode read(JsonParser parser) {
    return part(parser).node();
  }

  public JsonNode text(String value) {
    return shared(new Part(NODES.stringNode(value), value.hashCode())).node();
  }

  /** A tree that was made elsewhere, as if it had been read here. */
  public JsonNode adopt(JsonNode tree) {
    try (JsonParser parser = tree.traverse(ObjectReadContext.empty())) {
      parser.nextToken();
      return read(parser);
    }
  }

  private Part part(JsonParser parser) {
    JsonToken token = parser.currentToken();
    Part made;
    if (token == JsonToken.START_OBJECT) {
      made = object(parser);
    } else if (token == JsonToken.START_ARRAY) {
      made = array(parser);
    } else {
      JsonNode scalar = scalar(token, parser);
      made = new Part(scalar, scalar.hashCode());
    }
    return shared(made);
  }

  private Part shared(Part made) {
    int slot = (made.hash() ^ (made.hash() >>> 16)) & (SLOTS - 1);
    Part known = recent.get(slot);
    if (known != null && known.hash() == made.hash() && known.node().equals(made.node())) {
      return known;
    }
    recent.set(slot, made);
    return made;
  }

  private Part object(JsonParser parser) {
    List<String> names = new ArrayList<>();
    List<JsonNode> values = new ArrayList<>();
    int hash = 1;
    for (String name = parser.nextName(); name != null; name = parser.nextName()) {
      parser.nextToken();
      if (SKIPPED.contains(name)) {
        parser.skipChildren();
      } else {
        Part value = part(parser);
        names.add(name);
        values.add(value.node());
        hash = (hash * 31 + name.hashCode()) * 31 + value.hash();
      }
    }
    Map<String, Integer> index = indexes.computeIfAbsent(names, Trees::index);
    return new Part(
        new ObjectNode(NODES, new Fields(index, values.toArray(JsonNode[]::new))), hash);
  }

  private static Map<String, Integer> index(List<String> names) {
    Map<String, Integer> index = new LinkedHashMap<>();
    for (int at = 0; at < names.size(); at++) {
      index.put(names.get(at), at);
    }
    return index;
  }

  private Part array(JsonParser parser) {
    List<JsonNode> items = new ArrayList<>();
    int hash = 2;
    while (parser.nextToken() != JsonToken.END_ARRAY) {
      Part item = part(parser);
      items.add(item.node());
      hash = hash * 31 + item.hash();
    }
    return new Part(new ArrayNode(NODES, List.copyOf(items)), hash);
  }

  private static JsonNode scalar(JsonToken token, JsonParser parser) {
    if (token == JsonToken.VALUE_STRING) {
      return NODES.stringNode(parser.getString());
    }
    if (token.isBoolean()) {
      return NODES.booleanNode(token == JsonToken.VALUE_TRUE);
    }
    if (!token.isNumeric()) {
      return NODES.nullNode();
    }
    return switch (parser.getNumberType()) {
      case INT -> NODES.numberNode(parser.getIntValue());
      case LONG -> NODES.numberNode(parser.getLongValue());
      case BIG_INTEGER -> NODES.numberNode(parser.getBigIntegerValue());
      case FLOAT, DOUBLE, BIG_DECIMAL -> NODES.numberNode(parser.getDoubleValue());
    };
  }
}
