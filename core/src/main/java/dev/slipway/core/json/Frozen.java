package dev.slipway.core.json;

import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/**
 * Trees for keeping. They cannot be changed, so equal parts are held once: a template and its
 * copies on a hundred members have one {@code spec} between them. A {@code deepCopy} is an ordinary
 * tree again.
 */
public final class Frozen {
  /** What lies deeper is rare, and is kept as it is rather than risk the stack. */
  private static final int DEEPEST = 64;

  /** The parts seen last, by hash. A part that is pushed out merely goes unshared. */
  private static final AtomicReferenceArray<@Nullable WeakReference<JsonNode>> RECENT =
      new AtomicReferenceArray<>(1 << 16);

  private Frozen() {}

  /** An equal tree, with its keys in the same order. */
  public static ObjectNode of(ObjectNode tree) {
    return (ObjectNode) freeze(tree, 0);
  }

  private static JsonNode freeze(JsonNode node, int depth) {
    if (depth == DEEPEST) {
      return node;
    }
    return switch (node) {
      case ObjectNode object -> object(object, depth);
      case ArrayNode array -> array(array, depth);
      default -> node.isString() || node.isIntegralNumber() ? shared(node, node.hashCode()) : node;
    };
  }

  private static JsonNode object(ObjectNode object, int depth) {
    String[] keys = new String[object.size()];
    JsonNode[] values = new JsonNode[keys.length];
    int hash = 1;
    int at = 0;
    for (Map.Entry<String, JsonNode> field : object.properties()) {
      keys[at] = field.getKey();
      values[at] = freeze(field.getValue(), depth + 1);
      hash = 31 * (31 * hash + keys[at].hashCode()) + System.identityHashCode(values[at]);
      at++;
    }
    return shared(new ObjectNode(JsonNodeFactory.instance, FlatMap.of(keys, values)), hash);
  }

  private static JsonNode array(ArrayNode array, int depth) {
    List<JsonNode> items = new ArrayList<>(array.size());
    int hash = 2;
    for (JsonNode item : array) {
      items.add(freeze(item, depth + 1));
      hash = 31 * hash + System.identityHashCode(items.getLast());
    }
    return shared(new ArrayNode(JsonNodeFactory.instance, List.copyOf(items)), hash);
  }

  private static JsonNode shared(JsonNode node, int hash) {
    int slot = (hash ^ (hash >>> 16)) & (RECENT.length() - 1);
    WeakReference<JsonNode> last = RECENT.get(slot);
    JsonNode known = last == null ? null : last.get();
    if (known != null && areAlike(known, node)) {
      return known;
    }
    RECENT.set(slot, new WeakReference<>(node));
    return node;
  }

  /** Their parts are shared already, so those are alike only if they are the very same. */
  @SuppressWarnings("ReferenceEquality")
  private static boolean areAlike(JsonNode known, JsonNode node) {
    if (!node.isContainer()) {
      return node.equals(known);
    }
    if (known.getClass() != node.getClass() || known.size() != node.size()) {
      return false;
    }
    if (node.isArray()) {
      for (int i = 0; i < node.size(); i++) {
        if (known.get(i) != node.get(i)) {
          return false;
        }
      }
      return true;
    }
    Iterator<Map.Entry<String, JsonNode>> fields = known.properties().iterator();
    for (Map.Entry<String, JsonNode> field : node.properties()) {
      Map.Entry<String, JsonNode> other = fields.next();
      if (field.getValue() != other.getValue() || !field.getKey().equals(other.getKey())) {
        return false;
      }
    }
    return true;
  }
}
