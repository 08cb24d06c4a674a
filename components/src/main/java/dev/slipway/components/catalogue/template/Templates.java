package dev.slipway.components.catalogue.template;

import dev.slipway.core.json.Json;
import dev.slipway.core.yaml.Field;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Makes templates of the fields of a file, and reports mistakes in them on their lines. */
public final class Templates {
  private static final String OPEN = "${{";
  private static final String CLOSE = "}}";
  private static final String IF = "$if";
  private static final String MERGE = "$merge";

  private final BiConsumer<String, Field> uses;

  /** Tells each name that an expression uses, and where. */
  public Templates(BiConsumer<String, Field> uses) {
    this.uses = uses;
  }

  /** An expression that needs no brackets around it. An unset one holds. */
  public Template condition(Field field) {
    if (!field.isSet()) {
      return _ -> Json.tree(true);
    }
    String source = field.block();
    return source.contains(OPEN) ? of(field) : expression(field, source)::evaluate;
  }

  public Template of(Field field) {
    JsonNode node = field.node();
    if (node.isString() && node.stringValue().contains(OPEN)) {
      return text(field, node.stringValue());
    }
    if (!node.isContainer() || node.isEmpty()) {
      return _ -> node.deepCopy();
    }
    return node.isArray() ? list(field) : map(field);
  }

  private Template list(Field field) {
    List<Template> items =
        IntStream.range(0, field.node().size()).mapToObj(field::item).map(this::of).toList();
    return scope -> {
      ArrayNode list = Json.array();
      items.stream()
          .map(item -> item.fill(scope))
          .filter(item -> !item.isMissingNode())
          .forEach(list::add);
      return ifSet(list);
    };
  }

  private Template map(Field field) {
    Template condition = condition(field.child(IF));
    List<Template> bases = field.child(MERGE).items().stream().map(this::of).toList();
    Map<String, Template> entries = new LinkedHashMap<>();
    field.keys().stream()
        .filter(key -> !key.equals(IF) && !key.equals(MERGE))
        .forEach(key -> entries.put(key, of(field.child(key))));
    return scope -> {
      ObjectNode map = Json.object();
      if (condition.holds(scope)) {
        bases.forEach(
            base ->
                base.fill(scope)
                    .properties()
                    .forEach(entry -> put(map, entry.getKey(), entry.getValue())));
        entries.forEach((key, value) -> put(map, key, value.fill(scope)));
      }
      return ifSet(map);
    };
  }

  private static void put(ObjectNode map, String key, JsonNode value) {
    if (value.isObject() && map.get(key) instanceof ObjectNode base) {
      value.properties().forEach(entry -> put(base, entry.getKey(), entry.getValue()));
    } else if (!value.isMissingNode()) {
      map.set(key, value);
    }
  }

  private Template text(Field field, String text) {
    List<Expression> parts = new ArrayList<>();
    int at = 0;
    while (at < text.length()) {
      int open = text.indexOf(OPEN, at);
      if (open != at) {
        int end = open < 0 ? text.length() : open;
        parts.add(new Expression.Literal(Json.tree(text.substring(at, end))));
        at = end;
        continue;
      }
      int close = text.indexOf(CLOSE, open);
      if (close < 0) {
        malformed(field, OPEN + " is not closed by " + CLOSE + ".");
        break;
      }
      parts.add(expression(field, text.substring(open + OPEN.length(), close)));
      at = close + CLOSE.length();
    }
    return scope -> joined(parts.stream().map(part -> part.evaluate(scope)).toList());
  }

  /** One part keeps its type. Several make a text, which is unset if any of them is. */
  private static JsonNode joined(List<JsonNode> parts) {
    if (parts.size() == 1) {
      return ifSet(parts.getFirst().deepCopy());
    }
    return parts.stream().anyMatch(JsonNode::isMissingNode)
        ? Expression.UNSET
        : Json.tree(parts.stream().map(Expression::text).collect(Collectors.joining()));
  }

  private Expression expression(Field field, String source) {
    try {
      return Parser.parse(source, name -> uses.accept(name, field));
    } catch (Parser.Malformed e) {
      malformed(field, Objects.toString(e.getMessage()));
      return new Expression.Literal(Expression.UNSET);
    }
  }

  private static void malformed(Field field, String problem) {
    field.error(
        "bad-expression",
        "The expression cannot be read. " + problem,
        "docs/catalogue.md describes expressions.");
  }

  private static JsonNode ifSet(JsonNode value) {
    return Expression.isSet(value) ? value : Expression.UNSET;
  }
}
