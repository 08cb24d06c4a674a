package dev.slipway.aws.cloud.kinds;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slipway.aws.cloud.resource.Difference;
import dev.slipway.core.json.Json;
import java.net.URLDecoder;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Policy documents as lists of statements, each in the one spelling that equal ones share. */
public final class Policies {
  private static final String VERSION = "2012-10-17";

  private static final List<Map.Entry<String, String>> PARTS =
      List.of(
          Map.entry("Action", " "),
          Map.entry("NotAction", " all but "),
          Map.entry("Principal", " by "),
          Map.entry("NotPrincipal", " by all but "),
          Map.entry("Resource", " on "),
          Map.entry("NotResource", " on all but "),
          Map.entry("Condition", " if "),
          Map.entry("Sid", ", named "));

  private Policies() {}

  /** Of a document, a list of statements, or a single one. */
  public static List<String> statements(String json) {
    if (json.isBlank()) {
      return List.of();
    }
    JsonNode tree = Json.parse(json);
    JsonNode statements = tree.has("Statement") ? tree.path("Statement") : tree;
    return (statements.isArray() ? Json.items(statements) : Stream.of(statements))
        .map(Policies::statement)
        .distinct()
        .toList();
  }

  /** AWS gives a list of one back as that one, and longer ones in any order. */
  public static String statement(JsonNode statement) {
    return Json.canonical(plain(statement));
  }

  /** IAM percent-encodes the documents that it gives back. */
  static List<String> decoded(String encoded) {
    return statements(URLDecoder.decode(encoded.replace("+", "%2B"), UTF_8));
  }

  public static String document(List<String> statements) {
    return "{\"Version\":\"%s\",\"Statement\":[%s]}"
        .formatted(VERSION, String.join(",", statements));
  }

  /** With each statement in words, such as {@code allow s3:GetObject on arn:aws:s3:::a/*}. */
  static Difference told(Difference difference) {
    return difference.told(
        difference.field(), value -> value.startsWith("{") ? inWords(Json.parse(value)) : value);
  }

  private static String inWords(JsonNode statement) {
    StringBuilder words =
        new StringBuilder(Json.text(statement.path("Effect")).toLowerCase(Locale.ROOT));
    for (Map.Entry<String, String> part : PARTS) {
      if (statement.has(part.getKey())) {
        words.append(part.getValue()).append(listed(statement.path(part.getKey())));
      }
    }
    return words.toString();
  }

  private static String listed(JsonNode node) {
    if (node.isObject()) {
      return node.properties().stream()
          .map(it -> it.getKey() + " " + listed(it.getValue()))
          .collect(Collectors.joining(" and "));
    }
    return node.isArray()
        ? Json.items(node).map(Policies::listed).collect(Collectors.joining(", "))
        : node.asString();
  }

  private static JsonNode plain(JsonNode node) {
    if (node.isArray()) {
      List<JsonNode> items =
          Json.items(node)
              .map(Policies::plain)
              .sorted(Comparator.comparing(Json::canonical))
              .toList();
      return items.size() == 1 ? items.getFirst() : Json.array().addAll(items);
    }
    if (node.isObject()) {
      ObjectNode copy = Json.object();
      node.properties().forEach(it -> copy.set(it.getKey(), plain(it.getValue())));
      return copy;
    }
    return node;
  }
}
