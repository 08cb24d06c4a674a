package dev.slipway.aws.cloud.kinds;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slipway.core.json.Json;
import java.net.URLDecoder;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Policy documents as lists of statements, each in the one spelling that equal ones share. */
public final class Policies {
  private static final String VERSION = "2012-10-17";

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
