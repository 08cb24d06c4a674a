package dev.slipway.fleet.rehearsal;

import dev.slipway.core.finding.Finding;
import dev.slipway.core.finding.Position;
import dev.slipway.core.json.Json;
import dev.slipway.core.text.Prose;
import dev.slipway.core.yaml.Document;
import dev.slipway.fleet.render.Manifests;
import dev.slipway.kube.object.KubeObject;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** An object in a user's file, and where it stands. */
public record Written(KubeObject object, Position position) {
  /** The objects of some documents. Lists are opened, as kubectl and API servers write them. */
  public static List<Written> in(List<Document> documents, Consumer<Finding> findings) {
    List<Written> objects = new ArrayList<>();
    documents.forEach(document -> collect(document, "", document.root(), objects::add, findings));
    return objects;
  }

  private static void collect(
      Document document,
      String pointer,
      JsonNode node,
      Consumer<Written> objects,
      Consumer<Finding> findings) {
    String kind = Json.text(node.path("kind"));
    if (node.isArray() || isList(node)) {
      String list = node.isArray() ? pointer : pointer + "/items";
      JsonNode items = node.isArray() ? node : node.path("items");
      for (int i = 0; i < items.size(); i++) {
        if (items.path(i) instanceof ObjectNode item && !item.has("kind") && !kind.isEmpty()) {
          item.put("apiVersion", Json.text(node.path("apiVersion")))
              .put("kind", kind.replaceFirst("List$", ""));
        }
        collect(document, list + "/" + i, items.path(i), objects, findings);
      }
    } else if (node instanceof ObjectNode json && fault(json).isEmpty()) {
      objects.accept(new Written(new KubeObject(json), document.position(pointer)));
    } else {
      Position where = document.position(pointer);
      findings.accept(
          Finding.error(
                  "not-an-object",
                  where.file(),
                  "Line %d: This is no Kubernetes object: %s."
                      .formatted(where.line(), fault(node).orElseThrow()),
                  "Complete it, or leave it out.")
              .at(where));
    }
  }

  private static boolean isList(JsonNode node) {
    return Json.text(node.path("kind")).endsWith("List")
        && !node.path("metadata").has("name")
        && (node.path("items").isArray() || node.path("items").isNull());
  }

  private static Optional<String> fault(JsonNode node) {
    if (!node.isObject()) {
      return Optional.of("it is not a map of keys and values");
    }
    if (node.has("items") && !node.path("metadata").has("name")) {
      return Optional.of("a list needs a kind that ends in List, and items that are a list");
    }
    List<String> missing =
        Stream.of("apiVersion", "kind", "metadata.name")
            .filter(path -> Json.text(node.at("/" + path.replace('.', '/'))).isEmpty())
            .toList();
    if (!missing.isEmpty()) {
      return Optional.of("it has no text for " + Prose.list(missing));
    }
    return Manifests.canBeMarked(node)
        ? Optional.empty()
        : Optional.of("its labels or annotations are not a map");
  }
}
