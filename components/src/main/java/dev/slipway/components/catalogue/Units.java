package dev.slipway.components.catalogue;

import dev.slipway.cluster.spec.Version;
import dev.slipway.components.catalogue.template.Template;
import dev.slipway.components.stack.ChartSource;
import dev.slipway.components.stack.Unit;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.json.Json;
import dev.slipway.core.text.Prose;
import dev.slipway.kube.object.Key;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Fills in the releases of one entry. */
final class Units {
  private static final int LONGEST_RELEASE_NAME = 53;

  private final Entry entry;
  private final Version kubernetes;
  private final EntryScope scope;
  private final List<Finding> mistakes = new ArrayList<>();
  private final Set<Minors> coveredInstead = new LinkedHashSet<>();

  Units(Entry entry, Version kubernetes, EntryScope scope) {
    this.entry = entry;
    this.kubernetes = kubernetes;
    this.scope = scope;
  }

  List<Unit> all() {
    List<Unit> units = new ArrayList<>();
    for (Entry.Release release : entry.releases()) {
      Template each = release.each();
      Stream<EntryScope> scopes =
          each == null
              ? Stream.of(scope)
              : Json.items(each.fill(scope)).map(item -> scope.with(EntryScope.ITEM, item));
      scopes.filter(release.when()::holds).forEach(inner -> units.add(unit(release, inner)));
    }
    return List.copyOf(units);
  }

  List<Finding> mistakes() {
    return mistakes;
  }

  /** Whoever accepts it gets the charts of the nearest range. */
  Optional<Finding> uncovered() {
    Collection<Minors> ranges =
        entry.kubernetes().distance(kubernetes) > 0 ? List.of(entry.kubernetes()) : coveredInstead;
    if (ranges.isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        Finding.error(
                Resolver.NOT_COVERED,
                entry.name(),
                "The catalogue has %s for Kubernetes %s, and the cluster runs %s."
                    .formatted(entry.name(), Prose.list(ranges), kubernetes),
                "Switch it off, or replace its entry with --catalog.")
            .asJudgement());
  }

  private Unit unit(Entry.Release release, EntryScope outer) {
    Optional<Entry.Pin> pin =
        release.pins().stream()
            .min(Comparator.comparingInt(one -> one.kubernetes().distance(kubernetes)));
    if (pin.isPresent() && pin.get().kubernetes().distance(kubernetes) > 0) {
      release.pins().forEach(other -> coveredInstead.add(other.kubernetes()));
    }
    EntryScope inner = outer.with(EntryScope.CHART_VERSION, pin.map(Entry.Pin::version).orElse(""));
    Key key = new Key(release.namespace().text(inner), release.name().text(inner));
    if (key.name().length() > LONGEST_RELEASE_NAME
        || !Stream.of(key.namespace(), key.name()).allMatch(EntryReader.LABEL.asMatchPredicate())) {
      mistake(
          release,
          "The name or the namespace of a release is not a DNS label of up to 53 characters.",
          "Use lower-case letters, digits and dashes.");
    }
    ObjectNode values =
        release.values().fill(inner) instanceof ObjectNode map ? map : Json.object();
    return new Unit(
        key,
        pin.map(Entry.Pin::source).orElseGet(() -> objects(release, inner)),
        values,
        release.checks());
  }

  private ChartSource objects(Entry.Release release, EntryScope inner) {
    JsonNode list = release.objects().fill(inner);
    List<ObjectNode> objects =
        Json.items(list).filter(Units::isObject).map(ObjectNode.class::cast).toList();
    if (objects.size() != list.size() || !(list.isArray() || list.isMissingNode())) {
      mistake(
          release,
          "objects is not a list of Kubernetes objects.",
          "Give each an apiVersion, a kind and a metadata.name.");
    }
    return new ChartSource.Objects(objects);
  }

  private static boolean isObject(JsonNode node) {
    return Stream.of("/apiVersion", "/kind", "/metadata/name")
        .noneMatch(pointer -> Json.text(node.at(pointer)).isEmpty());
  }

  private void mistake(Entry.Release release, String message, String fix) {
    mistakes.add(Finding.error("bad-release", entry.name(), message, fix).at(release.position()));
  }
}
