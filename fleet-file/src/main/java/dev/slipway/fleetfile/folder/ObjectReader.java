package dev.slipway.fleetfile.folder;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slipway.core.finding.Finding;
import dev.slipway.core.json.Json;
import dev.slipway.core.yaml.Document;
import dev.slipway.core.yaml.Field;
import dev.slipway.fleet.template.Ref;
import dev.slipway.fleetfile.spec.FleetSpec;
import dev.slipway.kube.object.Kind;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import java.util.Base64;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Reads the documents that are for the hub. */
final class ObjectReader {
  /** What a saved object says of the server that it came from. */
  private static final List<String> SERVERS_OWN =
      List.of(
          "uid", "resourceVersion", "generation", "creationTimestamp", "managedFields", "selfLink");

  private ObjectReader() {}

  /** In the order in which they are applied. */
  static List<HubObject> read(
      List<Document> documents, String fleet, Coverage coverage, Consumer<Finding> findings) {
    List<Document> meant =
        documents.stream()
            .flatMap(ObjectReader::unlisted)
            .filter(it -> isForTheHub(Field.root(it, findings)))
            .toList();
    HubKinds kinds =
        new HubKinds(meant.stream().map(it -> new KubeObject(it.root().asObject())).toList());
    SchemaCheck schemas = new SchemaCheck();
    Map<Ref, HubObject> objects = new LinkedHashMap<>();
    for (Document document : meant) {
      Field root = Field.root(document, findings);
      Kind kind = new KubeObject(document.root().asObject()).kind();
      if (!isComplete(root) || !kinds.check(kind, root)) {
        continue;
      }
      schemas.check(kind, root);
      Optional<Boolean> namespaced = kinds.isNamespaced(kind);
      HubObject object =
          new HubObject(
                  prepared(document, fleet, coverage.originOf(document.position(""))),
                  document,
                  namespaced.isPresent())
              .scoped(namespaced.orElse(true));
      HubObject namesake = objects.putIfAbsent(object.ref(), object);
      if (namesake != null) {
        root.child("metadata")
            .child("name")
            .error(
                "duplicate-object",
                "%s is also at %s.".formatted(object.ref(), namesake.position()),
                "Keep one of the two.");
      }
    }
    return objects.values().stream()
        .sorted(Comparator.comparing(it -> Stage.of(it.object().kind())))
        .toList();
  }

  private static Stream<Document> unlisted(Document document) {
    JsonNode items = document.root().path("items");
    return Json.text(document.root().path("kind")).endsWith("List") && items.isArray()
        ? IntStream.range(0, items.size()).mapToObj(i -> document.part("/items/" + i))
        : Stream.of(document);
  }

  private static boolean isForTheHub(Field root) {
    String kind = Json.text(root.node().path("kind"));
    String version = Json.text(root.node().path("apiVersion"));
    if (kind.equals("Config") && root.node().has("clusters")) {
      return false;
    }
    Optional<String> instead = Optional.empty();
    if (!root.node().isObject()
        || (kind.isEmpty() && version.isEmpty() && !root.node().has("metadata"))) {
      instead =
          Optional.of("If it is an object for the hub, give it apiVersion, kind and metadata.");
    } else if (kind.equals("CatalogueEntry")) {
      instead = Optional.of("Keep it in a folder of its own, and name that with --catalog.");
    } else if (version.startsWith("kustomize.")) {
      instead =
          Optional.of(
              "Slipway runs no kustomize. Put the output of `kubectl kustomize` in the folder.");
    }
    instead.ifPresent(
        fix ->
            root.warning(
                "not-judged",
                "This document is no cluster and no object for the hub, so it is neither judged nor applied.",
                fix));
    return instead.isEmpty();
  }

  /** Skipping such a document would delete its object from the hub. */
  private static boolean isComplete(Field root) {
    Field metadata = root.child("metadata");
    List<Field> missing =
        Stream.of(root.child("apiVersion"), root.child("kind"), metadata.child("name"))
            .filter(it -> Json.text(it.node()).isBlank())
            .toList();
    missing.forEach(
        it ->
            it.error(
                "object-incomplete",
                it.path() + " is missing, or is not text.",
                "Give every object an apiVersion, a kind and a metadata.name."));
    List<Field> mistyped =
        Stream.concat(
                Stream.of(
                        metadata.child("labels"),
                        metadata.child("annotations"),
                        root.child("stringData"))
                    .flatMap(ObjectReader::notText),
                Stream.of(metadata.child("namespace"))
                    .filter(it -> it.isSet() && !it.node().isString()))
            .toList();
    mistyped.forEach(
        it ->
            it.error(
                "wrong-type",
                it.path() + " has the wrong type.",
                "Labels, annotations and stringData are maps of text, and a namespace is text: put numbers, true and false in quotes."));
    return missing.isEmpty() && mistyped.isEmpty();
  }

  private static Stream<Field> notText(Field map) {
    return map.node().isObject()
        ? map.keys().stream().map(map::child).filter(it -> !it.node().isString())
        : Stream.of(map).filter(Field::isSet);
  }

  private static ObjectNode mapIn(ObjectNode parent, String key) {
    return parent.path(key).isObject() ? parent.withObjectProperty(key) : parent.putObject(key);
  }

  private static KubeObject prepared(Document document, String fleet, String origin) {
    ObjectNode object = document.root().asObject().deepCopy().without("status");
    ObjectNode metadata = object.withObjectProperty("metadata").without(SERVERS_OWN);
    mapIn(metadata, "labels").put(FleetSpec.MARK, fleet);
    if (!origin.isEmpty()) {
      mapIn(metadata, "annotations").put(Coverage.ANNOTATION, origin);
    }
    if (new KubeObject(object).kind().equals(Resource.SECRETS.kind())
        && object.path("stringData").isObject()) {
      // A key that was applied as stringData would stay when it leaves the file.
      ObjectNode data = mapIn(object, "data");
      Json.stringMap(object.remove("stringData"))
          .forEach(
              (key, text) ->
                  data.put(key, Base64.getEncoder().encodeToString(text.getBytes(UTF_8))));
    }
    return new KubeObject(object);
  }
}
