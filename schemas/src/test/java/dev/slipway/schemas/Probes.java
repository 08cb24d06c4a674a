package dev.slipway.schemas;

import dev.slipway.core.json.Json;
import dev.slipway.core.text.Resources;
import dev.slipway.core.yaml.Document;
import dev.slipway.core.yaml.Yaml;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Documents of one kind with one key set or unset, as its reader takes them. */
final class Probes {
  private static final JsonNode GROUNDS = Yaml.parse(Resources.text(Probes.class, "grounds.yaml"));

  /** A key of the outline, and where it would be in a document. */
  record Place(String pointer, Key key) {}

  private final Outline outline;
  private final Kind kind;
  private final List<Document> beside;

  Probes(Outline outline, Kind kind) {
    this.outline = outline;
    this.kind = kind;
    beside =
        Json.items(GROUNDS.path(kind.word()).path("beside"))
            .map(tree -> Yaml.read("beside.yaml", Yaml.write(tree)).getFirst())
            .toList();
  }

  List<ObjectNode> grounds() {
    return Json.items(GROUNDS.path(kind.word()).path("documents"))
        .map(
            tree ->
                Json.object()
                    .put("apiVersion", kind.apiVersions().getFirst())
                    .put("kind", kind.name())
                    .setAll(tree.asObject()))
        .toList();
  }

  List<Place> places() {
    return places(outline.section(kind.word()), "", List.of()).toList();
  }

  private Stream<Place> places(Form form, String pointer, List<String> within) {
    return switch (form) {
      case Form.Scalar _, Form.Choice _ -> Stream.empty();
      case Form.ListOf(Form item) -> places(item, pointer + "/0", within);
      case Form.MapOf(Form value) -> places(value, pointer + "/a", within);
      case Form.MapOr(Form map, Form.Scalar _) -> places(map, pointer, within);
      case Form.Named(String section) ->
          within.contains(section)
              ? Stream.empty()
              : places(
                  outline.section(section),
                  pointer,
                  Stream.concat(within.stream(), Stream.of(section)).toList());
      case Form.Mapping mapping ->
          mapping.keys().stream()
              .map(key -> new Place(pointer + "/" + key.name(), key))
              .flatMap(
                  place ->
                      Stream.concat(
                          Stream.of(place), places(place.key().form(), place.pointer(), within)));
    };
  }

  Reading read(ObjectNode tree) {
    return Reading.of(kind, tree, beside);
  }

  /** With a value that asks for something at each place, unless the ground has one there. */
  static ObjectNode filled(ObjectNode ground, List<Place> places) {
    ObjectNode document = ground;
    for (Place place : places) {
      if (document.at(place.pointer()).isMissingNode()) {
        document = with(document, place.pointer(), demanding(place.key()));
      }
    }
    return document;
  }

  private static JsonNode demanding(Key key) {
    Caveat caveat = key.caveat();
    if (caveat != null
        && key.form() instanceof Form.Choice choice
        && !choice.tolerated().isEmpty()) {
      return Json.tree(choice.tolerated().getFirst());
    }
    JsonNode sample = sample(key.form());
    return caveat != null && caveat.harmless().contains(sample) ? Json.tree(false) : sample;
  }

  private static JsonNode sample(Form form) {
    return switch (form) {
      case Form.Scalar scalar ->
          Json.tree(
              switch (scalar) {
                case TEXT, ANY -> "a";
                case NUMBER, PORT -> 7;
                case BOOL, FALSE -> true;
              });
      case Form.Choice choice -> Json.tree(choice.offered().getFirst());
      case Form.ListOf(Form item) -> Json.array().add(sample(item));
      case Form.MapOf(Form value) -> Json.object().set("a", sample(value));
      case Form.Mapping _, Form.Named _, Form.MapOr _ -> Json.object();
    };
  }

  /** A copy with all that leads to the pointer, and there the value or, for null, nothing. */
  static ObjectNode with(ObjectNode ground, String pointer, @Nullable JsonNode value) {
    ObjectNode copy = ground.deepCopy();
    int slash = pointer.lastIndexOf('/');
    ObjectNode parent = slash == 0 ? copy : copy.withObject(pointer.substring(0, slash));
    String key = pointer.substring(slash + 1);
    if (value == null) {
      parent.remove(key);
    } else {
      parent.set(key, value);
    }
    return copy;
  }
}
