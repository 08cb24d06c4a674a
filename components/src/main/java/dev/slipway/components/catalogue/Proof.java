package dev.slipway.components.catalogue;

import dev.slipway.cluster.spec.Version;
import dev.slipway.components.installer.Settings;
import dev.slipway.components.stack.Component;
import dev.slipway.components.stack.Target;
import dev.slipway.components.stack.Unit;
import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.finding.Position;
import dev.slipway.core.json.Json;
import dev.slipway.core.text.Prose;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * Shows that an entry's values land where they are meant to: a release to render, and what must
 * come out.
 *
 * @param kubernetes the versions for which the release is the same; render it for any of them
 * @param earlier what is installed before it, and may bring the CRDs that it needs
 * @param expected patterns that some object must match
 * @param absent patterns that no object may match
 * @param registry where every image must come from, or ""
 */
public record Proof(
    String entry,
    Minors kubernetes,
    Unit unit,
    List<Unit> earlier,
    List<JsonNode> expected,
    List<JsonNode> absent,
    String registry,
    Position position) {
  /**
   * One for each release of each probe of each entry, and for each of its pins.
   *
   * @throws Failure if a probe's settings are bad, or do not make the releases that it names
   */
  public static List<Proof> all(Catalogue catalogue) {
    return of(catalogue, catalogue.names());
  }

  /** Like {@link #all}, for the entries with these names. */
  public static List<Proof> of(Catalogue catalogue, Collection<String> names) {
    List<Proof> proofs = new ArrayList<>();
    for (Entry entry : catalogue.entries()) {
      if (names.contains(entry.name())) {
        entry.probes().forEach(probe -> proofs.addAll(ofProbe(catalogue, entry, probe)));
      }
    }
    return proofs;
  }

  private static Collection<Proof> ofProbe(Catalogue catalogue, Entry entry, Entry.Probe probe) {
    Settings settings =
        catalogue.read(
            Json.object()
                .set("spec", probe.settings().isObject() ? probe.settings() : Json.object()));
    Map<Unit, Proof> proofs = new LinkedHashMap<>();
    int last = Math.min(entry.kubernetes().last(), Minors.COVERED.last());
    for (int minor = Math.max(entry.kubernetes().first(), Minors.COVERED.first());
        minor <= last;
        minor++) {
      Target target =
          new Target(new Version(1, minor, 0), "standard", Set.of(), Catalogue.PLACEHOLDERS);
      Resolution resolution = catalogue.resolve(settings, target, Builder.OTHER);
      List<Finding> errors =
          Stream.concat(settings.findings().stream(), resolution.findings().stream())
              .filter(Finding::isError)
              .toList();
      if (errors.stream().anyMatch(error -> !error.code().equals(Resolver.NOT_COVERED))) {
        throw new Failure(errors.stream().map(error -> error.at(probe.position())).toList());
      }
      if (errors.stream().noneMatch(error -> error.subject().equals(entry.name()))) {
        for (Proof proof :
            ofVersion(entry, probe, minor, resolution, Json.text(settings.at("local_registry")))) {
          proofs.merge(proof.unit, proof, Proof::through);
        }
      }
    }
    return proofs.values();
  }

  private static List<Proof> ofVersion(
      Entry entry, Entry.Probe probe, int minor, Resolution resolution, String registry) {
    List<Proof> proofs = new ArrayList<>();
    List<Unit> earlier = new ArrayList<>();
    Set<String> unmade = new TreeSet<>(probe.expected().propertyNames());
    unmade.addAll(probe.absent().propertyNames());
    for (Component component : resolution.components()) {
      for (Unit unit : component.units()) {
        String release = unit.release().name();
        if (component.name().equals(entry.name())) {
          unmade.remove(release);
          proofs.add(
              new Proof(
                  entry.name(),
                  new Minors(minor, minor),
                  unit,
                  List.copyOf(earlier),
                  Json.items(probe.expected().path(release)).toList(),
                  Json.items(probe.absent().path(release)).toList(),
                  registry,
                  probe.position()));
        }
        earlier.add(unit);
      }
    }
    if (proofs.isEmpty() || !unmade.isEmpty()) {
      String what = unmade.isEmpty() ? "any release" : Prose.list(unmade);
      throw new Failure(
          Finding.error(
                  "bad-proof",
                  entry.name(),
                  "The proof's settings do not make " + what + ".",
                  "Switch it on in the proof's settings.")
              .at(probe.position()));
    }
    return proofs;
  }

  private Proof through(Proof later) {
    Minors both = new Minors(kubernetes.first(), later.kubernetes.last());
    return new Proof(entry, both, unit, earlier, expected, absent, registry, position);
  }

  /** What is wrong with the objects that the unit was rendered to, hooks among them. */
  public List<Finding> judge(List<? extends JsonNode> rendered) {
    List<JsonNode> objects =
        rendered.stream().filter(object -> !isTest(object)).map(JsonNode.class::cast).toList();
    List<Finding> findings = new ArrayList<>();
    if (objects.isEmpty()) {
      findings.add(failed("It renders to no object."));
    }
    for (JsonNode pattern : expected) {
      if (objects.stream().noneMatch(object -> Patterns.matches(pattern, object))) {
        findings.add(failed("No object matches " + Json.canonical(pattern) + "."));
      }
    }
    for (JsonNode object : objects) {
      String name = Json.text(object.path("kind")) + " " + Json.text(object.at("/metadata/name"));
      absent.stream()
          .filter(pattern -> Patterns.matches(pattern, object))
          .forEach(
              pattern ->
                  findings.add(
                      failed(
                          name + " matches " + Json.canonical(pattern) + ", which nothing may.")));
      strayImages(object)
          .forEach(
              image ->
                  findings.add(failed(name + " takes " + image + " from outside local_registry.")));
    }
    return findings;
  }

  private Stream<String> strayImages(JsonNode object) {
    // Istio puts its own image in the place of "auto" when it admits the pod.
    return object.findValues("image").stream()
        .map(Json::text)
        .filter(
            image ->
                !registry.isEmpty()
                    && !image.isEmpty()
                    && !image.equals("auto")
                    && !image.startsWith(registry + "/"))
        .distinct();
  }

  private static boolean isTest(JsonNode object) {
    return Json.text(object.at("/metadata/annotations/helm.sh~1hook")).startsWith("test");
  }

  private Finding failed(String message) {
    return Finding.error(
            "proof-failed",
            "%s, release %s, Kubernetes %s".formatted(entry, unit.release(), kubernetes),
            message,
            "Compare the entry's values with those that the chart takes.")
        .at(position);
  }
}
