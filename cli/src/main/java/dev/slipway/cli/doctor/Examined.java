package dev.slipway.cli.doctor;

import dev.slipway.cli.output.Report;
import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.finding.Severity;
import dev.slipway.core.text.Prose;
import dev.slipway.core.text.Spelling;
import dev.slipway.doctor.evidence.Evidence;
import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * What a diagnosis rests on, so that a short one can be trusted. Pods and logs are counted in the
 * namespaces that were asked about.
 */
record Examined(
    String taken, String version, List<String> namespaces, long nodes, long pods, long logs) {

  /** A namespace that is certain not to exist is a {@link Failure}: nothing is ever wrong there. */
  static Examined of(Evidence evidence, Set<String> namespaces) {
    requireExisting(evidence, namespaces);
    Predicate<String> asked = name -> namespaces.isEmpty() || namespaces.contains(name);
    return new Examined(
        evidence.taken(),
        evidence.version(),
        List.copyOf(namespaces),
        objects(evidence, Kinds.NODE).count(),
        objects(evidence, Kinds.POD).map(KubeObject::namespace).filter(asked).count(),
        evidence.logs().stream().map(Evidence.Log::namespace).filter(asked).count());
  }

  /** Ends the report. */
  void sumUp(Report report) {
    long errors = count(report, Severity.ERROR);
    long warnings = count(report, Severity.WARNING);
    report.field("examined", this);
    if (version.isEmpty() && nodes + pods == 0 && errors > 0) {
      report.closingLine("Read no node and no pod: %s.".formatted(tally(errors, warnings)));
      return;
    }
    report.closingLine(
        "Examined %s, and %s and %s%s: %s."
            .formatted(
                Prose.count(nodes, "node"),
                Prose.count(pods, "pod"),
                Prose.count(logs, "log"),
                namespaces.isEmpty() ? "" : " in " + Prose.list(namespaces),
                tally(errors, warnings)));
  }

  private static long count(Report report, Severity severity) {
    return report.findings().stream().filter(finding -> finding.severity() == severity).count();
  }

  private static void requireExisting(Evidence evidence, Set<String> namespaces) {
    boolean allKnown = listings(evidence, Kinds.NAMESPACE).anyMatch(Evidence.Listing::complete);
    // Without the list of namespaces, a dump still shows which ones it holds.
    Set<String> known = new TreeSet<>();
    objects(evidence, Kinds.NAMESPACE).forEach(namespace -> known.add(namespace.name()));
    evidence.listings().forEach(listing -> known.add(listing.namespace()));
    known.remove("");
    boolean dump = evidence.served().isEmpty() && !known.isEmpty();
    List<Finding> missing =
        namespaces.stream()
            .filter(name -> (allKnown || dump) && !known.contains(name))
            .map(name -> missing(name, List.copyOf(known), allKnown ? "cluster" : "dump"))
            .toList();
    if (!missing.isEmpty()) {
      throw new Failure(missing);
    }
  }

  private static Finding missing(String name, List<String> known, String place) {
    return Finding.error(
        "no-such-namespace",
        name,
        "The %s has no namespace %s.".formatted(place, Prose.quote(name)),
        Spelling.nearest(name, known)
            .map(nearest -> "Did you mean -n " + nearest + "?")
            .orElse("Give -n one of those that it has: " + Prose.list(known) + "."));
  }

  private static Stream<Evidence.Listing> listings(Evidence evidence, Resource kind) {
    return evidence.listings().stream().filter(it -> it.kind().equals(Ref.kindOf(kind.kind())));
  }

  private static Stream<KubeObject> objects(Evidence evidence, Resource kind) {
    return listings(evidence, kind).flatMap(it -> it.items().stream()).map(KubeObject::new);
  }

  private static String tally(long errors, long warnings) {
    return errors + warnings == 0
        ? "no trouble found"
        : Prose.count(errors, "error") + " and " + Prose.count(warnings, "warning");
  }
}
