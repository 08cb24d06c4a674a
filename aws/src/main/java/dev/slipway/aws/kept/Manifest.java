package dev.slipway.aws.kept;

import dev.slipway.aws.kops.KopsKind;
import dev.slipway.core.json.Json;
import dev.slipway.core.yaml.Document;
import dev.slipway.core.yaml.Yaml;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/** One document of a cluster. Its tree is never changed. */
public record Manifest(ObjectNode tree) {
  public static final String API_VERSION = "kops.k8s.io/v1alpha2";

  /** A number that a tree would spell otherwise, such as the mode 0440, is kept as text. */
  public static Manifest of(Document document) {
    return new Manifest((ObjectNode) spelled(document, document.root(), ""));
  }

  /** A new document. All but a Cluster name theirs by a label. */
  public static Manifest of(String kind, String name, String cluster, ObjectNode spec) {
    ObjectNode tree = Json.object().put("apiVersion", API_VERSION).put("kind", kind);
    tree.putObject("metadata").put("name", name);
    return new Manifest(tree.set("spec", spec)).in(cluster);
  }

  public KopsKind kind() {
    return KopsKind.of(tree);
  }

  public String name() {
    return tree.at("/metadata/name").asString("");
  }

  /** The name of its cluster; "" if it does not say. */
  public String cluster() {
    return kind() == KopsKind.CLUSTER
        ? name()
        : tree.at("/metadata/labels").path(KopsKind.CLUSTER_LABEL).asString("");
  }

  /** Labelled for the cluster, unless it names one. */
  public Manifest in(String cluster) {
    if (!cluster().isEmpty() || kind() == KopsKind.CLUSTER) {
      return this;
    }
    return with(
        copy ->
            Assignment.map(Assignment.map(copy, "metadata"), "labels")
                .put(KopsKind.CLUSTER_LABEL, cluster));
  }

  public Manifest with(Consumer<ObjectNode> change) {
    ObjectNode copy = tree.deepCopy();
    change.accept(copy);
    return new Manifest(copy);
  }

  /**
   * Whether one would replace the other. A cluster has many groups, and one of every other kind.
   */
  public boolean isSameAs(Manifest other) {
    return kind() == other.kind()
        && (kind() != KopsKind.INSTANCE_GROUP || name().equals(other.name()));
  }

  public static String yaml(List<Manifest> manifests) {
    return manifests.stream()
        .map(manifest -> Yaml.write(manifest.tree))
        .collect(Collectors.joining("---\n"));
  }

  /** Such as {@code instancegroup/nodes}. */
  @Override
  public String toString() {
    return Json.text(tree.path("kind")).toLowerCase(Locale.ROOT)
        + (name().isEmpty() ? "" : "/" + name());
  }

  private static JsonNode spelled(Document document, JsonNode node, String pointer) {
    if (node.isObject()) {
      ObjectNode map = Json.object();
      node.properties()
          .forEach(
              entry ->
                  map.set(
                      entry.getKey(),
                      spelled(
                          document,
                          entry.getValue(),
                          pointer + "/" + entry.getKey().replace("~", "~0").replace("/", "~1"))));
      return map;
    }
    if (node.isArray()) {
      return Json.array()
          .addAll(
              IntStream.range(0, node.size())
                  .mapToObj(i -> spelled(document, node.get(i), pointer + "/" + i))
                  .toList());
    }
    return document
        .sourceText(pointer)
        .filter(text -> node.isNumber() && !text.equals(node.toString()))
        .<JsonNode>map(StringNode::new)
        .orElse(node);
  }
}
