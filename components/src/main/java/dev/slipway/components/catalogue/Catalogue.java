package dev.slipway.components.catalogue;

import dev.slipway.cluster.spec.Version;
import dev.slipway.components.installer.ClusterConfigurations;
import dev.slipway.components.installer.Setting;
import dev.slipway.components.installer.Settings;
import dev.slipway.components.stack.ChartSource;
import dev.slipway.components.stack.Passwords;
import dev.slipway.components.stack.Target;
import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.text.Resources;
import dev.slipway.core.text.Secret;
import dev.slipway.core.yaml.Document;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/** The components that Slipway can install: its own entries, and those that a user adds. */
public final class Catalogue {
  /** For when nothing is installed, so that no real password is needed. */
  static final Passwords PLACEHOLDERS = name -> new Secret("Placeholder-1-" + name);

  private static final List<String> BUILT_IN =
      List.of(
          "local-storage",
          "metrics-server",
          "console",
          "monitoring",
          "alerting",
          "log-store",
          "log-output",
          "logging",
          "events",
          "auditing",
          "devops",
          "service-mesh",
          "edge-runtime",
          "gatekeeper");

  private final Map<String, Entry> entries;
  private final Set<String> added;
  private final List<Finding> warnings;

  private Catalogue(Map<String, Entry> entries, Set<String> added, List<Finding> warnings) {
    this.entries = entries;
    this.added = added;
    this.warnings = warnings;
  }

  public static Catalogue builtIn() {
    Map<String, String> texts = new LinkedHashMap<>();
    BUILT_IN.forEach(
        name -> texts.put(name + ".yaml", Resources.text(Catalogue.class, name + ".yaml")));
    Catalogue all = empty().plus(findings -> parse(texts, findings));
    return new Catalogue(all.entries, Set.of(), all.warnings);
  }

  public static Catalogue empty() {
    return new Catalogue(Map.of(), Set.of(), List.of());
  }

  /**
   * With the entries in these files and folders, each in place of any earlier one of its name.
   *
   * @throws Failure with every mistake in them
   */
  public Catalogue with(List<Path> paths) {
    return plus(
        findings ->
            paths.stream().flatMap(path -> EntryFiles.read(path, findings).stream()).toList());
  }

  /**
   * Like {@link #with}, from texts by their names, as a ConfigMap holds them.
   *
   * @throws Failure with every mistake in them
   */
  public Catalogue withTexts(Map<String, String> texts) {
    return plus(findings -> parse(new TreeMap<>(texts), findings));
  }

  /** What {@link #withTexts} needs to make this catalogue of the built-in one. */
  public Map<String, String> texts() {
    Map<String, String> texts = new TreeMap<>();
    entries.values().stream()
        .filter(entry -> added.contains(entry.name()))
        .forEach(entry -> texts.put(entry.name() + ".yaml", entry.text()));
    return texts;
  }

  /** The entries with a chart on this machine, which {@link #texts} cannot take along. */
  public List<String> namesWithLocalCharts() {
    return entries.values().stream()
        .filter(
            entry ->
                entry.releases().stream()
                    .flatMap(release -> release.pins().stream())
                    .anyMatch(pin -> pin.source() instanceof ChartSource.Local))
        .map(Entry::name)
        .toList();
  }

  /**
   * The Kubernetes releases that an entry has this version of a chart for. Empty if it has not got
   * that version.
   */
  public List<Minors> rangesOf(String component, String chartVersion) {
    return Optional.ofNullable(entries.get(component)).stream()
        .flatMap(entry -> entry.releases().stream())
        .flatMap(release -> release.pins().stream())
        .filter(pin -> pin.version().equals(chartVersion))
        .map(Entry.Pin::kubernetes)
        .toList();
  }

  public List<String> names() {
    return List.copyOf(entries.keySet());
  }

  /** What is odd about the entries, but no error. */
  public List<Finding> warnings() {
    return warnings;
  }

  public Settings read(Document document) {
    return ClusterConfigurations.read(document, ownSettings());
  }

  /** Reads a ClusterConfiguration from the API. */
  public Settings read(JsonNode object) {
    return ClusterConfigurations.read(object, ownSettings());
  }

  /** Touches nothing but the target's passwords, and of those only the ones in use. */
  public Resolution resolve(Settings settings, Target target, Builder builder) {
    return new Resolver(entries, settings, target, builder).resolve();
  }

  /**
   * As much as can be told without a cluster. The components are those of the newest Kubernetes,
   * with placeholders for passwords, and are only for show.
   */
  public Resolution preview(Settings settings) {
    Version newest = new Version(1, Minors.COVERED.last(), 0);
    Resolution guess =
        resolve(settings, new Target(newest, "", Set.of(), PLACEHOLDERS), Builder.OTHER);
    Set<String> unknowable = Set.of(Resolver.NO_CLASS, Resolver.NOT_COVERED);
    return new Resolution(
        guess.components(),
        guess.findings().stream().filter(finding -> !unknowable.contains(finding.code())).toList());
  }

  Collection<Entry> entries() {
    return entries.values();
  }

  /** The keys that the entries add to a ClusterConfiguration. */
  public List<Setting> ownSettings() {
    return entries.values().stream()
        .flatMap(entry -> entry.settings().stream())
        .map(Entry.Declared::setting)
        .toList();
  }

  private static List<Entry> parse(Map<String, String> texts, Consumer<Finding> findings) {
    return texts.entrySet().stream()
        .flatMap(text -> EntryReader.read(text.getKey(), text.getValue(), null, findings).stream())
        .toList();
  }

  private Catalogue plus(Function<Consumer<Finding>, List<Entry>> reader) {
    List<Finding> findings = new ArrayList<>(warnings);
    Map<String, Entry> all = new LinkedHashMap<>(entries);
    Set<String> names = new HashSet<>(added);
    List<Entry> read = reader.apply(findings::add);
    Set<String> defined =
        read.stream()
            .flatMap(entry -> entry.definitions().stream())
            .map(Entry.Definition::name)
            .collect(Collectors.toSet());
    for (Entry entry : read) {
      all.merge(entry.name(), entry, (replaced, _) -> entry.inheriting(replaced, defined));
      names.add(entry.name());
    }
    findings.addAll(Coherence.check(all.values()));
    List<Finding> distinct = findings.stream().distinct().toList();
    if (distinct.stream().anyMatch(Finding::isError)) {
      throw new Failure(distinct);
    }
    return new Catalogue(all, names, distinct);
  }
}
