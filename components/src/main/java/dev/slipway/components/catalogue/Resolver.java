package dev.slipway.components.catalogue;

import dev.slipway.components.catalogue.template.Template;
import dev.slipway.components.installer.Settings;
import dev.slipway.components.stack.Component;
import dev.slipway.components.stack.Target;
import dev.slipway.components.stack.Unit;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.finding.Position;
import dev.slipway.core.json.Json;
import dev.slipway.kube.object.Key;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Decides which entries are on, and in which order, and makes components of them. */
final class Resolver {
  static final String NO_CLASS = Resolution.NO_CLASS;
  static final String NOT_COVERED = "kubernetes-not-covered";

  private final Map<String, Entry> entries;
  private final Settings settings;
  private final Target target;
  private final Builder builder;
  private final EntryScope scope;
  private final List<Finding> findings = new ArrayList<>();
  private final Set<String> visited = new HashSet<>();
  private final List<Component> components = new ArrayList<>();
  private final Map<Key, String> owners = new HashMap<>();

  Resolver(Map<String, Entry> entries, Settings settings, Target target, Builder builder) {
    this.entries = entries;
    this.settings = settings;
    this.target = target;
    this.builder = builder;
    Map<String, Template> definitions = new HashMap<>();
    entries
        .values()
        .forEach(
            entry -> entry.definitions().forEach(one -> definitions.put(one.name(), one.value())));
    scope =
        new EntryScope(settings, definitions, target.passwords(), Json.object())
            .with(EntryScope.DEFAULT_CLASS, target.defaultStorageClass());
  }

  Resolution resolve() {
    entries.values().stream()
        .filter(entry -> entry.when().holds(scope))
        .forEach(entry -> add(entry, null));
    return new Resolution(List.copyOf(components), findings.stream().distinct().toList());
  }

  private void add(Entry entry, @Nullable Position neededAt) {
    if (!visited.add(entry.name())) {
      return;
    }
    Position position = neededAt == null || entry.when().holds(scope) ? switchOf(entry) : neededAt;
    Set<String> needs = new LinkedHashSet<>();
    entry.needs().stream()
        .filter(need -> need.when().holds(scope))
        .forEach(need -> needs.add(need.name()));
    Template named = entry.storageClass();
    String storageClass =
        named == null ? "" : storageClass(entry, named.text(scope), needs, position);
    needs.forEach(name -> add(Objects.requireNonNull(entries.get(name)), position));

    entry.rules().stream()
        .filter(rule -> rule.when().holds(scope))
        .forEach(rule -> apply(rule, position));
    Units made = new Units(entry, target.kubernetes(), scope.with(EntryScope.CLASS, storageClass));
    List<Unit> units = made.all();
    findings.addAll(made.mistakes());
    made.uncovered().ifPresent(finding -> report(finding, position));
    units.forEach(unit -> claim(unit.release(), entry));
    components.add(
        new Component(entry.name(), List.copyOf(needs), units, entry.statusKeys(), position));
  }

  private @Nullable Position switchOf(Entry entry) {
    return entry.uses().stream()
        .filter(use -> use.within().equals(EntryReader.SWITCH))
        .map(use -> settings.position(use.name()))
        .filter(Objects::nonNull)
        .findFirst()
        .orElse(null);
  }

  /** The class of an entry's volumes, or "" for the default. What provides it becomes a need. */
  private String storageClass(
      Entry entry, String named, Set<String> needs, @Nullable Position position) {
    boolean exists =
        named.isEmpty()
            ? !target.defaultStorageClass().isEmpty()
            : target.storageClasses().contains(named);
    if (exists) {
      return named;
    }
    Optional<Entry> provider =
        entries.values().stream()
            .filter(other -> !other.providedClass().isEmpty() && !other.name().equals(entry.name()))
            .filter(other -> named.isEmpty() || named.equals(other.providedClass()))
            .filter(
                other ->
                    other.when().holds(scope)
                        || (builder == Builder.SLIPWAY && !isSwitchedOff(other)))
            .min(Comparator.comparing(other -> !other.when().holds(scope)));
    if (provider.isPresent()) {
      needs.add(provider.get().name());
      return provider.get().providedClass();
    }
    if (named.isEmpty() || !target.storageClasses().isEmpty()) {
      String lack = named.isEmpty() ? "no default StorageClass" : "no StorageClass " + named;
      report(
          Finding.error(
                  NO_CLASS,
                  entry.name(),
                  entry.name() + " needs volumes, and the cluster has " + lack + ".",
                  "Name a class of the cluster in persistence.storageClass, or leave that empty and set persistence.localStorage.enabled to true.")
              .withEvidence(
                  target.storageClasses().stream()
                      .sorted()
                      .map(name -> "StorageClass " + name)
                      .toList())
              .asJudgement(),
          position);
    }
    return named;
  }

  /** Whether the file itself says no, as opposed to saying nothing. */
  private boolean isSwitchedOff(Entry entry) {
    return entry.uses().stream()
        .anyMatch(use -> use.within().equals(EntryReader.SWITCH) && settings.isGiven(use.name()));
  }

  private void apply(Entry.Rule rule, @Nullable Position otherwise) {
    Position own = settings.position(rule.setting());
    report(
        Finding.info(rule.code(), rule.setting(), rule.message(), rule.fix())
            .withSeverity(rule.severity()),
        own == null ? otherwise : own);
  }

  private void claim(Key release, Entry entry) {
    String owner = owners.putIfAbsent(release, entry.name());
    if (owner != null) {
      report(
          Finding.error(
              "release-twice",
              entry.name(),
              "The release " + release + " is already a part of " + owner + ".",
              "Give one of the two another name."),
          entry.position());
    }
  }

  private void report(Finding finding, @Nullable Position position) {
    findings.add(position == null ? finding : finding.at(position));
  }
}
