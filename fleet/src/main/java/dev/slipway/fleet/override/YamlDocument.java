package dev.slipway.fleet.override;

import dev.slipway.core.json.Json;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.DumpSettings;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.api.lowlevel.Present;
import org.snakeyaml.engine.v2.api.lowlevel.Serialize;
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.common.ScalarStyle;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import org.snakeyaml.engine.v2.nodes.Tag;
import org.snakeyaml.engine.v2.schema.CoreSchema;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.POJONode;

/**
 * An application's YAML, as a tree to patch. What {@code no}, {@code 0644} or {@code 1.10} mean
 * depends on that application's parser, so scalars are never interpreted: each is written back as
 * it was spelled.
 */
final class YamlDocument {
  private static final LoadSettings READING =
      LoadSettings.builder()
          .setSchema(new CoreSchema())
          .setAllowNonScalarKeys(true)
          .setMaxAliasesForCollections(1000)
          .build();
  private static final DumpSettings WRITING =
      DumpSettings.builder().setSchema(new CoreSchema()).setSplitLines(false).build();

  /** Strings that every version of YAML reads as strings, even without quotes. */
  private static final Pattern PLAIN =
      Pattern.compile("(?!(?i:y|n|yes|no|on|off|true|false|null)$)[A-Za-z/][\\w./-]*");

  /** Aliases are written out, so a few lines could otherwise fill the heap, or never end. */
  private static final int MOST_NODES = 200_000;

  private static final int DEEPEST = 200;

  private final IdentityHashMap<JsonNode, Node> sources = new IdentityHashMap<>();
  private final JsonNode tree;
  private int nodes;

  YamlDocument(String text) {
    List<Node> documents = compose(text);
    if (documents.size() > 1) {
      throw new OverrideException("it holds several YAML documents");
    }
    tree = documents.isEmpty() ? Json.object() : read(documents.getFirst(), 0);
  }

  JsonNode tree() {
    return tree;
  }

  String write() {
    return new Present(WRITING)
        .emitToString(new Serialize(WRITING).serializeOne(nodeOf(tree)).iterator());
  }

  /** The parser's own messages quote the text, so only their line is passed on. */
  private static List<Node> compose(String text) {
    try {
      List<Node> documents = new ArrayList<>();
      new Compose(READING).composeAllFromString(text).forEach(documents::add);
      return documents;
    } catch (MarkedYamlEngineException e) {
      throw new OverrideException(
          "it holds no valid YAML"
              + e.getProblemMark().map(mark -> " (line " + (mark.getLine() + 1) + ")").orElse(""));
    } catch (YamlEngineException _) {
      throw new OverrideException("it holds no valid YAML");
    } catch (StackOverflowError _) {
      // The parser recurses, and has no limit of its own.
      throw tooLarge();
    }
  }

  private static OverrideException tooLarge() {
    return new OverrideException("its YAML is too deep or too large, with aliases written out");
  }

  private JsonNode read(Node node, int depth) {
    if (++nodes > MOST_NODES || depth > DEEPEST) {
      throw tooLarge();
    }
    JsonNode read =
        switch (node) {
          case MappingNode mapping -> {
            ObjectNode object = Json.object();
            mapping
                .getValue()
                .forEach(e -> object.set(keyOf(e), read(e.getValueNode(), depth + 1)));
            yield object;
          }
          case SequenceNode sequence -> {
            ArrayNode list = Json.array();
            sequence.getValue().forEach(item -> list.add(read(item, depth + 1)));
            yield list;
          }
          default -> new POJONode(node);
        };
    sources.put(read, node);
    return read;
  }

  private static String keyOf(NodeTuple entry) {
    if (entry.getKeyNode() instanceof ScalarNode key) {
      return key.getValue();
    }
    throw new OverrideException("its YAML has a key that is not a scalar");
  }

  private Node nodeOf(JsonNode value) {
    Node source = sources.get(value);
    if (source instanceof ScalarNode scalar) {
      return copyOf(scalar);
    }
    if (value.isObject()) {
      return mappingOf(value, source);
    }
    if (value.isArray()) {
      return new SequenceNode(
          source == null ? Tag.SEQ : source.getTag(),
          value.valueStream().map(this::nodeOf).toList(),
          FlowStyle.BLOCK);
    }
    if (value.isString()) {
      return stringOf(value.stringValue());
    }
    String literal = value.toString();
    return new ScalarNode(
        WRITING.getSchema().getScalarResolver().resolve(literal, true), literal, ScalarStyle.PLAIN);
  }

  private Node mappingOf(JsonNode object, @Nullable Node source) {
    Map<String, Node> keys = new HashMap<>();
    if (source instanceof MappingNode mapping) {
      mapping.getValue().forEach(e -> keys.put(keyOf(e), copyOf((ScalarNode) e.getKeyNode())));
    }
    return new MappingNode(
        source == null ? Tag.MAP : source.getTag(),
        object
            .propertyStream()
            .map(
                entry ->
                    new NodeTuple(
                        keys.computeIfAbsent(entry.getKey(), YamlDocument::stringOf),
                        nodeOf(entry.getValue())))
            .toList(),
        FlowStyle.BLOCK);
  }

  /** A new node, since one that is used twice would be written as an alias. */
  private static Node copyOf(ScalarNode scalar) {
    // The writer drops a "!!str" that it finds needless, though the application may not.
    return !scalar.isResolved() && scalar.getTag().equals(Tag.STR)
        ? stringOf(scalar.getValue())
        : new ScalarNode(scalar.getTag(), scalar.getValue(), scalar.getScalarStyle());
  }

  private static Node stringOf(String text) {
    return new ScalarNode(
        Tag.STR,
        text,
        PLAIN.matcher(text).matches() ? ScalarStyle.PLAIN : ScalarStyle.DOUBLE_QUOTED);
  }
}
