package dev.slipway.components.engine;

import dev.slipway.components.chart.ChartStore;
import dev.slipway.components.stack.Component;
import dev.slipway.components.stack.Stack;
import dev.slipway.components.stack.Unit;
import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.parallel.Together;
import dev.slipway.kube.helm.Rendered;
import dev.slipway.kube.object.Key;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * A stack, rendered.
 *
 * @param troubles by component, what kept it from being rendered
 */
record Drafts(List<Draft> all, Map<String, List<Finding>> troubles) {
  private record Place(Component component, int index) {
    Unit unit() {
      return component.units().get(index);
    }
  }

  private record Attempt(String fingerprint, Optional<Rendered> rendered, List<Finding> findings) {}

  static Drafts of(Stack stack, Served served, Map<Key, Installed> releases, Workshop workshop)
      throws InterruptedException {
    List<Place> places =
        stack.components().stream()
            .flatMap(
                component ->
                    IntStream.range(0, component.units().size())
                        .mapToObj(index -> new Place(component, index)))
            .toList();
    Map<Place, Attempt> attempts = new LinkedHashMap<>(attempt(places, served, releases, workshop));
    Served later =
        served.with(
            attempts.values().stream()
                .flatMap(it -> it.rendered().stream())
                .flatMap(it -> it.all().stream())
                .toList());
    // Some charts refuse to render until another's CRDs are there.
    if (later.resources().size() > served.resources().size()) {
      List<Place> failed =
          attempts.entrySet().stream()
              .filter(it -> it.getValue().rendered().isEmpty())
              .map(Map.Entry::getKey)
              .toList();
      attempts.putAll(attempt(failed, later, releases, workshop));
    }
    Map<String, List<Finding>> troubles = new TreeMap<>();
    List<Draft> drafts = new ArrayList<>();
    attempts.forEach(
        (place, attempt) -> {
          Key release = place.unit().release();
          attempt
              .findings()
              .forEach(
                  finding ->
                      troubles
                          .computeIfAbsent(place.component().name(), _ -> new ArrayList<>())
                          .add(finding));
          attempt
              .rendered()
              .map(
                  raw ->
                      new Rendered(
                          later.placed(raw.crds(), release),
                          later.placed(raw.objects(), release),
                          later.placed(raw.hooks(), release)))
              .ifPresent(
                  rendered ->
                      drafts.add(
                          new Draft(
                              stack.owner(),
                              place.component(),
                              place.index(),
                              attempt.fingerprint(),
                              rendered)));
        });
    drafts.removeIf(draft -> troubles.containsKey(draft.component().name()));
    return new Drafts(drafts, troubles);
  }

  private static Map<Place, Attempt> attempt(
      List<Place> places, Served served, Map<Key, Installed> releases, Workshop workshop)
      throws InterruptedException {
    return Together.each(places, place -> attempt(place.unit(), served, releases, workshop))
        .orFail();
  }

  private static Attempt attempt(
      Unit unit, Served served, Map<Key, Installed> releases, Workshop workshop)
      throws InterruptedException {
    String fingerprint = "";
    try {
      fingerprint = ChartStore.fingerprint(unit.source());
      return new Attempt(fingerprint, Optional.of(workshop.render(unit, served)), List.of());
    } catch (Failure failure) {
      Installed release = releases.get(unit.release());
      // What runs as asked can be checked and healed from its record, even with its source gone.
      return release != null && release.runs(unit, fingerprint)
          ? new Attempt(
              fingerprint,
              Optional.of(new Rendered(List.of(), release.objects(), List.of())),
              List.of())
          : new Attempt(fingerprint, Optional.empty(), failure.findings());
    }
  }
}
