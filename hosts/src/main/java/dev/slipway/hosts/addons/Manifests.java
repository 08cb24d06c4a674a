package dev.slipway.hosts.addons;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.json.Json;
import dev.slipway.core.yaml.Document;
import dev.slipway.core.yaml.Yaml;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Gathers an add-on's objects from its files. As with kubectl, the last of one name counts. */
final class Manifests {
  private final Map<List<String>, ObjectNode> objects = new LinkedHashMap<>();
  private final Addon addon;
  private final Consumer<Finding> findings;

  Manifests(Addon addon, Consumer<Finding> findings) {
    this.addon = addon;
    this.findings = findings;
  }

  void read(Addon.Text file) {
    try {
      String text = addon.data().isEmpty() ? file.text() : Placeholders.fill(file, addon.data());
      for (Document document : Yaml.read(file.file(), text)) {
        add(document, "");
      }
    } catch (Failure failure) {
      failure.findings().forEach(findings);
    }
  }

  boolean isEmpty() {
    return objects.isEmpty();
  }

  List<ObjectNode> definitions() {
    return objects.values().stream().filter(Manifests::isDefinition).toList();
  }

  List<ObjectNode> others() {
    return objects.values().stream().filter(object -> !isDefinition(object)).toList();
  }

  private static boolean isDefinition(ObjectNode object) {
    return Json.text(object.path("kind")).equals("CustomResourceDefinition");
  }

  private void add(Document document, String pointer) {
    JsonNode node = document.root().at(pointer);
    String kind = Json.text(node.path("kind"));
    String version = Json.text(node.path("apiVersion"));
    String name = Json.text(node.at("/metadata/name"));
    if (kind.endsWith("List") && node.has("items")) {
      for (int i = 0; i < node.path("items").size(); i++) {
        add(document, pointer + "/items/" + i);
      }
    } else if (node instanceof ObjectNode object && !List.of(kind, version, name).contains("")) {
      String namespace = Json.text(node.at("/metadata/namespace"));
      String group = version.replaceFirst("/?[^/]*$", "");
      objects.put(
          List.of(group, kind, namespace.isEmpty() ? addon.namespace() : namespace, name), object);
    } else {
      findings.accept(
          Finding.error(
                  "addon-manifest",
                  addon.name(),
                  "This is no Kubernetes object: it needs apiVersion, kind and metadata.name.",
                  "Correct it, or take the file out of the add-on.")
              .at(document.position(pointer)));
    }
  }
}
