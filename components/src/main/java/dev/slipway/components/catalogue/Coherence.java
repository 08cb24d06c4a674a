package dev.slipway.components.catalogue;

import dev.slipway.components.installer.Dotted;
import dev.slipway.components.installer.InstallerSettings;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.finding.Position;
import dev.slipway.core.yaml.Words;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** Finds the mistakes that show only when all entries are seen together. */
final class Coherence {
  private final Collection<Entry> entries;
  private final List<Finding> findings = new ArrayList<>();
  private final List<String> settings = new ArrayList<>(InstallerSettings.paths());
  private final Map<String, Position> definitions = new LinkedHashMap<>();

  private Coherence(Collection<Entry> entries) {
    this.entries = entries;
  }

  static List<Finding> check(Collection<Entry> entries) {
    Coherence check = new Coherence(entries);
    check.declarations();
    entries.forEach(entry -> entry.uses().forEach(check::name));
    check.needs();
    check.definitionCycles();
    return check.findings.stream().distinct().toList();
  }

  private void declarations() {
    List<String> taken = new ArrayList<>(InstallerSettings.reservedPaths());
    taken.addAll(EntryScope.FACTS);
    for (Entry entry : entries) {
      for (Entry.Declared declared : entry.settings()) {
        claim(taken, declared.setting().path(), declared.position());
        settings.add(declared.setting().path());
      }
    }
    for (Entry entry : entries) {
      for (Entry.Definition definition : entry.definitions()) {
        claim(taken, definition.name(), definition.position());
        definitions.put(definition.name(), definition.position());
      }
    }
  }

  private void claim(List<String> taken, String name, Position position) {
    taken.stream()
        .filter(other -> related(name, other))
        .findFirst()
        .ifPresent(
            other ->
                error(
                    "name-taken",
                    name,
                    position,
                    name + " clashes with " + other + ", which exists.",
                    "Choose another name."));
    taken.add(name);
  }

  private void name(Entry.Use use) {
    String name = use.name();
    List<String> known =
        Stream.of(settings, EntryScope.FACTS, definitions.keySet())
            .flatMap(Collection::stream)
            .toList();
    if (known.stream().noneMatch(other -> related(name, other))) {
      error(
          "unknown-name",
          name,
          use.position(),
          name + " is neither a setting nor a definition.",
          Words.didYouMean(name, known) + "Declare a setting of your own under settings.");
    }
  }

  private void needs() {
    List<String> names = entries.stream().map(Entry::name).toList();
    Map<String, Map<String, Position>> graph = new LinkedHashMap<>();
    for (Entry entry : entries) {
      for (Entry.Need need : entry.needs()) {
        graph
            .computeIfAbsent(entry.name(), _ -> new LinkedHashMap<>())
            .put(need.name(), need.position());
        if (!names.contains(need.name())) {
          error(
              "unknown-need",
              entry.name(),
              need.position(),
              entry.name() + " needs " + need.name() + ", which is not in the catalogue.",
              Words.didYouMean(need.name(), names) + "Add that entry, or remove the need.");
        }
      }
    }
    cycles(graph, "needs-cycle", " needs ");
  }

  private void definitionCycles() {
    Map<String, Map<String, Position>> graph = new LinkedHashMap<>();
    for (Entry entry : entries) {
      for (Entry.Use use : entry.uses()) {
        if (use.within().startsWith("define.")) {
          graph
              .computeIfAbsent(
                  use.within().substring("define.".length()), _ -> new LinkedHashMap<>())
              .put(Dotted.keys(use.name()).getFirst(), use.position());
        }
      }
    }
    cycles(graph, "definition-cycle", " uses ");
  }

  private void cycles(Map<String, Map<String, Position>> graph, String code, String verb) {
    Set<String> done = new HashSet<>();
    for (String start : graph.keySet()) {
      walk(
          graph,
          List.of(start),
          done,
          (circle, position) ->
              error(
                  code,
                  circle.getFirst(),
                  position,
                  "This goes in a circle: " + String.join(verb, circle) + ".",
                  "Remove one of these links."));
    }
  }

  private static void walk(
      Map<String, Map<String, Position>> graph,
      List<String> trail,
      Set<String> done,
      BiConsumer<List<String>, Position> report) {
    if (!done.add(trail.getLast())) {
      return;
    }
    graph
        .getOrDefault(trail.getLast(), Map.of())
        .forEach(
            (next, position) -> {
              List<String> longer = Stream.concat(trail.stream(), Stream.of(next)).toList();
              if (trail.contains(next)) {
                report.accept(longer.subList(trail.indexOf(next), longer.size()), position);
              } else {
                walk(graph, longer, done, report);
              }
            });
  }

  private static boolean related(String one, String other) {
    return Dotted.isWithin(one, other) || Dotted.isWithin(other, one);
  }

  private void error(String code, String subject, Position position, String message, String fix) {
    findings.add(Finding.error(code, subject, message, fix).at(position));
  }
}
