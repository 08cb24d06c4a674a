package dev.slipway.hosts.addons;

import dev.slipway.core.json.Json;
import java.math.BigInteger;
import java.util.Locale;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** Helm's {@code --set} syntax, such as {@code a.b[0]=1,c={x,y}}. */
final class SetSyntax {
  private static final JsonNodeFactory NODES = JsonNodeFactory.instance;
  private static final Pattern NUMBER = Pattern.compile("0|[1-9]\\d*|[-+]\\d+");
  private static final int END = -1;

  /** Helm's own limits. */
  private static final int DEEPEST = 30;

  private static final int LAST_INDEX = 65_536;

  private record Token(String text, int stop) {}

  private final String text;
  private int next;

  private SetSyntax(String text) {
    this.text = text;
  }

  /**
   * Changes the values as Helm would.
   *
   * @throws IllegalArgumentException with a clause that quotes nothing, since values may be secret
   */
  static void apply(String expression, ObjectNode values) {
    SetSyntax parser = new SetSyntax(expression);
    while (parser.next < expression.length()) {
      parser.inMap(values, 0);
    }
  }

  private void inMap(ObjectNode map, int depth) {
    Token key = until("=[,.");
    require(!key.text().isEmpty(), "a key is empty");
    require(key.stop() != END && key.stop() != ',', "a key has no value");
    map.set(key.text(), after(key.stop(), map.path(key.text()), depth));
  }

  /** What is to stand in place of the present value, given the character that ends its key. */
  private JsonNode after(int stop, JsonNode present, int depth) {
    require(depth <= DEEPEST, "its keys are nested too deeply");
    if (stop == '=') {
      return value();
    }
    if (stop == '.') {
      require(present.isMissingNode() || present.isObject(), "a key is set below what is no map");
      ObjectNode map = present instanceof ObjectNode object ? object : Json.object();
      inMap(map, depth + 1);
      return map;
    }
    require(present.isMissingNode() || present.isArray(), "an item is set in what is no list");
    ArrayNode list = present instanceof ArrayNode array ? array : Json.array();
    inList(list, depth + 1);
    return list;
  }

  private void inList(ArrayNode list, int depth) {
    Token digits = until("]");
    require(digits.stop() != END && digits.text().matches("\\d{1,5}"), "an index is no number");
    int index = Integer.parseInt(digits.text());
    require(index <= LAST_INDEX, "an index is too large");
    Token rest = until("=[.");
    require(rest.text().isEmpty() && rest.stop() != END, "an index is not followed by =, . or [");
    JsonNode present = list.path(index);
    // Within a list, Helm lets a map take the place of anything.
    boolean gives = present.isNull() || (rest.stop() == '.' && !present.isObject());
    JsonNode item = after(rest.stop(), gives ? NODES.missingNode() : present, depth);
    while (list.size() <= index) {
      list.addNull();
    }
    list.set(index, item);
  }

  private JsonNode value() {
    if (!skip('{')) {
      return typed(until(",").text());
    }
    ArrayNode list = Json.array();
    Token item;
    do {
      item = until(",}");
      require(item.stop() != END, "a list lacks its }");
      list.add(typed(item.text()));
    } while (item.stop() == ',');
    skip(',');
    return list;
  }

  private static JsonNode typed(String word) {
    return switch (word.toLowerCase(Locale.ROOT)) {
      case "true" -> NODES.booleanNode(true);
      case "false" -> NODES.booleanNode(false);
      case "null" -> NODES.nullNode();
      case String _
          when NUMBER.matcher(word).matches() && new BigInteger(word).bitLength() < Long.SIZE ->
          NODES.numberNode(Long.parseLong(word));
      default -> NODES.stringNode(word);
    };
  }

  private Token until(String stops) {
    StringBuilder read = new StringBuilder();
    while (next < text.length()) {
      char at = text.charAt(next++);
      if (stops.indexOf(at) >= 0) {
        return new Token(read.toString(), at);
      }
      if (at != '\\') {
        read.append(at);
      } else if (next < text.length()) {
        read.append(text.charAt(next++));
      }
    }
    return new Token(read.toString(), END);
  }

  private boolean skip(char expected) {
    boolean there = next < text.length() && text.charAt(next) == expected;
    next += there ? 1 : 0;
    return there;
  }

  private static void require(boolean holds, String otherwise) {
    if (!holds) {
      throw new IllegalArgumentException(otherwise);
    }
  }
}
