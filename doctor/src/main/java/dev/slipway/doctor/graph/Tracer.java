package dev.slipway.doctor.graph;

import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.view.Cluster;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Follows each symptom along the links to where its trouble begins. The walk stops at the first
 * thing that a cause explains. If it meets none, the farthest thing that suffers is the origin, and
 * is reported as unknown: never the things that only wait for it.
 */
public final class Tracer {
  /** Where trouble begins, and how many links away from a symptom. */
  private record Origin(Cause cause, int distance) {}

  private record Identity(String code, Ref culprit, String detail) {
    static Identity of(Cause cause) {
      return new Identity(cause.finding().code(), cause.culprit(), cause.detail());
    }
  }

  private final Cluster cluster;
  private final Notes notes;
  private final Map<Ref, List<Cause>> causesAt = new HashMap<>();
  private final Map<Ref, List<Origin>> traced = new HashMap<>();
  private final Map<Identity, Case> cases = new LinkedHashMap<>();

  private Tracer(Cluster cluster, Notes notes) {
    this.cluster = cluster;
    this.notes = notes;
  }

  public static List<Diagnosis.Verdict> trace(Cluster cluster, Notes notes) {
    return new Tracer(cluster, notes).verdicts();
  }

  private List<Diagnosis.Verdict> verdicts() {
    for (Cause cause : notes.causes) {
      cause
          .explains()
          .forEach(ref -> causesAt.computeIfAbsent(ref, _ -> new ArrayList<>()).add(cause));
      if (cause.standing() == Cause.Standing.ALWAYS) {
        caseOf(cause).open(cause);
      }
    }
    for (Symptom symptom : notes.symptoms.values()) {
      for (Origin origin : origins(symptom.subject())) {
        caseOf(origin.cause()).add(origin.cause(), symptom, origin.distance());
      }
    }
    return cases.values().stream()
        .flatMap(found -> found.verdict(cluster).stream())
        .sorted(
            Comparator.comparing((Diagnosis.Verdict verdict) -> verdict.finding().severity())
                .thenComparingInt(verdict -> -verdict.involved().size())
                .thenComparing(verdict -> verdict.finding().subject()))
        .toList();
  }

  private Case caseOf(Cause cause) {
    return cases.computeIfAbsent(Identity.of(cause), _ -> new Case());
  }

  private List<Origin> origins(Ref ref) {
    List<Origin> known = traced.get(ref);
    if (known != null) {
      return known;
    }
    // Things that wait for each other meet this mark, and the circle is cut there.
    traced.put(ref, List.of());
    List<Origin> found = own(ref, false);
    if (found.isEmpty()) {
      found = upstream(ref);
    }
    if (found.isEmpty()) {
      found = own(ref, true);
    }
    Symptom symptom = notes.symptoms.get(ref);
    if (found.isEmpty() && symptom != null && symptom.weight() != Symptom.Weight.QUIET) {
      found = List.of(new Origin(Unknown.cause(cluster, symptom), 0));
    }
    traced.put(ref, found);
    return found;
  }

  private List<Origin> own(Ref ref, boolean lastResort) {
    return causesAt.getOrDefault(ref, List.of()).stream()
        .filter(cause -> (cause.standing() == Cause.Standing.LAST_RESORT) == lastResort)
        .map(cause -> new Origin(cause, 0))
        .toList();
  }

  private List<Origin> upstream(Ref ref) {
    Map<Identity, Origin> nearest = new LinkedHashMap<>();
    for (Ref needed : notes.links.getOrDefault(ref, Set.of())) {
      for (Origin origin : origins(needed)) {
        nearest.merge(
            Identity.of(origin.cause()),
            new Origin(origin.cause(), origin.distance() + 1),
            (first, next) -> next.distance() < first.distance() ? next : first);
      }
    }
    return List.copyOf(nearest.values());
  }
}
