package dev.slipway.components.catalogue;

import dev.slipway.components.catalogue.template.Template;
import dev.slipway.components.catalogue.template.Templates;
import dev.slipway.components.installer.Dotted;
import dev.slipway.components.installer.Setting;
import dev.slipway.components.stack.Unit;
import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.finding.Position;
import dev.slipway.core.finding.Severity;
import dev.slipway.core.json.Json;
import dev.slipway.core.yaml.Document;
import dev.slipway.core.yaml.Field;
import dev.slipway.core.yaml.StrayKeys;
import dev.slipway.core.yaml.Yaml;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Reads one file of the catalogue. */
final class EntryReader {
  static final Pattern LABEL = Pattern.compile("[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?");
  static final String SWITCH = "when";

  private static final String API_VERSION = "slipway.dev/v1alpha1";
  private static final String KIND = "CatalogueEntry";
  private static final StrayKeys.Rules STRAYS =
      new StrayKeys.Rules("docs/catalogue.md", false, "Slipway", Map.of());

  private final List<Entry.Use> uses = new ArrayList<>();
  private final Templates templates = within("");
  private final @Nullable Path folder;

  private EntryReader(@Nullable Path folder) {
    this.folder = folder;
  }

  /**
   * Empty if the text is no entry at all.
   *
   * @param folder what the paths of charts are relative to; null if the text is not from a file
   */
  static Optional<Entry> read(
      String file, String text, @Nullable Path folder, Consumer<Finding> findings) {
    List<Document> documents;
    try {
      documents = Yaml.read(file, text);
    } catch (Failure e) {
      e.findings().forEach(findings);
      return Optional.empty();
    }
    if (documents.size() != 1 || !isEntry(documents.getFirst().root())) {
      findings.accept(
          Finding.error(
                  "not-an-entry",
                  file,
                  "The file is not one catalogue entry.",
                  "Give it one document, with apiVersion: "
                      + API_VERSION
                      + " and kind: "
                      + KIND
                      + ".")
              .at(
                  documents.isEmpty()
                      ? new Position(file, 1)
                      : documents.getLast().position("/apiVersion")));
      return Optional.empty();
    }
    Field root = Field.root(documents.getFirst(), findings);
    Entry entry = new EntryReader(folder).entry(root, text);
    StrayKeys.report(root, STRAYS);
    return Optional.of(entry);
  }

  private static boolean isEntry(JsonNode root) {
    return Json.text(root.path("apiVersion")).equals(API_VERSION)
        && Json.text(root.path("kind")).equals(KIND);
  }

  private Templates within(String part) {
    return new Templates((name, field) -> uses.add(new Entry.Use(name, part, field.position())));
  }

  private Entry entry(Field root, String text) {
    root.get("apiVersion");
    root.get("kind");
    Field range = root.get("kubernetes");
    Field storageClass = root.get("storageClass");
    return new Entry(
        label(root.get("name")),
        text,
        root.get("name").position(),
        within(SWITCH).condition(root.get("when")),
        range.isSet() ? Minors.parse(range.text(), range) : Minors.ANY,
        root.get("needs").items().stream().map(this::need).toList(),
        root.get("status").texts(),
        settings(root.get("settings")),
        definitions(root.get("define")),
        storageClass.isSet() ? templates.of(storageClass) : null,
        root.get("providesStorageClass").text(),
        root.get("findings").items().stream().map(this::rule).toList(),
        required(root.get("releases")).items().stream().map(this::release).toList(),
        root.get("proofs").items().stream().map(EntryReader::probe).toList(),
        uses);
  }

  private Entry.Need need(Field item) {
    return item.node().isObject()
        ? new Entry.Need(
            label(item.get("name")), templates.condition(item.get("when")), item.position())
        : new Entry.Need(label(item), _ -> Json.tree(true), item.position());
  }

  private static List<Entry.Declared> settings(Field map) {
    List<Entry.Declared> declared = new ArrayList<>();
    for (Setting setting : Setting.declaredIn(map)) {
      String key =
          map.keys().stream()
              .filter(path -> Dotted.isWithin(setting.path(), path))
              .max(Comparator.comparingInt(String::length))
              .orElseThrow();
      declared.add(new Entry.Declared(setting, map.child(key).position()));
    }
    return declared;
  }

  private List<Entry.Definition> definitions(Field map) {
    List<Entry.Definition> definitions = new ArrayList<>();
    map.entries()
        .forEach(
            (name, value) ->
                definitions.add(
                    new Entry.Definition(
                        name, within("define." + name).of(value), value.position())));
    return definitions;
  }

  private Entry.Rule rule(Field item) {
    String severity = item.get("severity").choice("warning", "error", "warning", "info");
    return new Entry.Rule(
        templates.condition(item.get("when")),
        Severity.valueOf(severity.toUpperCase(Locale.ROOT)),
        label(item.get("code")),
        required(item.get("at")).text(),
        required(item.get("message")).text(),
        required(item.get("fix")).text());
  }

  private Entry.Release release(Field item) {
    Field chart = item.get("chart");
    Field objects = item.get("objects");
    Field values = item.get("values");
    if (chart.isSet() == objects.isSet() || (objects.isSet() && values.isSet())) {
      item.error(
          "bad-release",
          "A release has either a chart with values, or objects.",
          "Give it one of the two.");
    }
    if (values.isSet() && !values.node().isObject() && !values.typed().startsWith("${{")) {
      values.error(
          "wrong-type", "values must be a map of keys and values.", "Check the indentation.");
    }
    Template each = item.get("each").isSet() ? templates.condition(item.get("each")) : null;
    return new Entry.Release(
        templates.of(required(item.get("name"))),
        templates.of(required(item.get("namespace"))),
        templates.condition(item.get("when")),
        each,
        chart.isSet() ? Pins.read(chart, folder) : List.of(),
        templates.of(objects),
        templates.of(values),
        item.get("healthy").items().stream().map(EntryReader::check).toList(),
        item.position());
  }

  private static Unit.Check check(Field item) {
    return new Unit.Check(
        required(item.get("kind")).text(),
        item.get("name").text(),
        required(item.get("condition")).text());
  }

  private static Entry.Probe probe(Field item) {
    return new Entry.Probe(
        item.get("settings").node(),
        item.get("expect").node(),
        item.get("absent").node(),
        item.position());
  }

  private static String label(Field field) {
    String text = required(field).text();
    if (!text.isEmpty() && !LABEL.matcher(text).matches()) {
      field.error(
          "bad-value",
          field.path() + " is not a DNS label.",
          "Use up to 63 lower-case letters, digits and dashes.");
    }
    return text;
  }

  static Field required(Field field) {
    if (!field.isSet()) {
      field.error(
          "missing-key", field.path() + " is missing.", "Add it; docs/catalogue.md describes it.");
    }
    return field;
  }
}
