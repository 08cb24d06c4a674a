package dev.slipway.components.catalogue;

import dev.slipway.components.catalogue.template.Template;
import dev.slipway.components.installer.Setting;
import dev.slipway.components.stack.ChartSource;
import dev.slipway.components.stack.Unit;
import dev.slipway.core.finding.Position;
import dev.slipway.core.finding.Severity;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * One file of the catalogue; docs/catalogue.md explains the keys.
 *
 * @param text the file, as it was written
 * @param storageClass the class that the settings name for its volumes; null if it has none
 * @param providedClass the StorageClass that it makes, or ""
 * @param uses the names in its expressions
 */
record Entry(
    String name,
    String text,
    Position position,
    Template when,
    Minors kubernetes,
    List<Need> needs,
    List<String> statusKeys,
    List<Declared> settings,
    List<Definition> definitions,
    @Nullable Template storageClass,
    String providedClass,
    List<Rule> rules,
    List<Release> releases,
    List<Probe> probes,
    List<Use> uses) {
  /** With the definitions of the entry that it replaces, but for some: other entries use them. */
  Entry inheriting(Entry replaced, Set<String> redefined) {
    List<Definition> kept =
        replaced.definitions.stream().filter(it -> !redefined.contains(it.name())).toList();
    Stream<Use> theirUses =
        replaced.uses.stream()
            .filter(
                use -> kept.stream().anyMatch(it -> use.within().equals("define." + it.name())));
    return new Entry(
        name,
        text,
        position,
        when,
        kubernetes,
        needs,
        statusKeys,
        settings,
        Stream.concat(definitions.stream(), kept.stream()).toList(),
        storageClass,
        providedClass,
        rules,
        releases,
        probes,
        Stream.concat(uses.stream(), theirUses).toList());
  }

  /** Another entry, which it switches on. */
  record Need(String name, Template when, Position position) {}

  /** A setting of the entry's own. */
  record Declared(Setting setting, Position position) {}

  /** A named value that every entry may use. */
  record Definition(String name, Template value, Position position) {}

  /**
   * A name in an expression.
   *
   * @param within "when" for the entry's switch, the path of a definition, or ""
   */
  record Use(String name, String within, Position position) {}

  /** A finding to give about a setting while the entry is on. */
  record Rule(
      Template when, Severity severity, String code, String setting, String message, String fix) {}

  /**
   * A Helm release, or one for each item of a list.
   *
   * @param pins empty if it consists of plain objects
   */
  record Release(
      Template name,
      Template namespace,
      Template when,
      @Nullable Template each,
      List<Pin> pins,
      Template objects,
      Template values,
      List<Unit.Check> checks,
      Position position) {}

  /** The chart for some versions of Kubernetes. */
  record Pin(Minors kubernetes, String version, ChartSource source) {}

  /** Settings, and what the releases must and must not contain with them, by release. */
  record Probe(JsonNode settings, JsonNode expected, JsonNode absent, Position position) {}
}
