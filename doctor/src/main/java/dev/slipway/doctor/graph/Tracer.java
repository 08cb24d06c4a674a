package dev.slipway.doctor.graph;

import static dev.slipway.doctor.graph.Cause.Standing.UNLESS_FAULT_UPSTREAM;

import dev.slipway.core.finding.Severity;
import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.view.Cluster;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Follows each symptom along the links to where its trouble begins. The walk stops at the first
 * thing that a cause explains. If it meets none, the farthest thing that suffers is the origin, and
 * is reported as unknown: never the things that only wait for it.
 */
public final class Tracer {
  /** Where trouble begins, and how many links away from a symptom. */
  private record Origin(Cause cause, int distance) {
    Origin farther() {
      return new Origin(cause, distance + 1);
    }
  }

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
    Circles.from(notes.symptoms.keySet(), this::onward).forEach(this::settle);
    for (Symptom symptom : notes.symptoms.values()) {
      for (Origin origin : origins(symptom.subject())) {
        caseOf(origin.cause()).add(origin.cause(), symptom, origin.distance());
        String consequence = notes.consequences.get(symptom.subject());
        if (consequence != null && origin.distance() > 0) {
          caseOf(origin.cause()).mention(consequence);
        }
      }
    }
    return cases.values().stream()
        .flatMap(found -> found.verdict(cluster).stream())
        .sorted(
            Comparator.comparing((Diagnosis.Verdict verdict) -> verdict.finding().severity())
                .thenComparingInt(verdict -> -verdict.involved().size())
                .thenComparing(verdict -> verdict.finding().subject())
                .thenComparing(verdict -> verdict.finding().code())
                .thenComparing(verdict -> verdict.finding().message()))
        .toList();
  }

  private Case caseOf(Cause cause) {
    return cases.computeIfAbsent(Identity.of(cause), _ -> new Case());
  }

  private List<Origin> origins(Ref ref) {
    return traced.getOrDefault(ref, List.of());
  }

  /** The walk ends at what has a cause of its own. */
  private Set<Ref> onward(Ref ref) {
    return own(ref).isEmpty() ? notes.links.getOrDefault(ref, Set.of()) : Set.of();
  }

  /** Things that wait for each other share their origins. Most circles are one thing alone. */
  private void settle(Set<Ref> circle) {
    List<Origin> found = nearest(circle.stream().flatMap(ref -> own(ref).stream()));
    if (found.isEmpty()) {
      found =
          nearest(
              circle.stream()
                  .flatMap(ref -> onward(ref).stream())
                  .flatMap(needed -> origins(needed).stream())
                  .map(Origin::farther));
      List<Origin> early =
          nearest(circle.stream().flatMap(it -> own(it, UNLESS_FAULT_UPSTREAM).stream()));
      if (!early.isEmpty()
          && found.stream().allMatch(it -> it.cause().finding().severity() == Severity.INFO)) {
        found = early;
      }
    }
    if (!found.isEmpty()) {
      for (Ref ref : circle) {
        traced.put(ref, found);
      }
      return;
    }
    Map<Ref, List<Origin>> starts = new LinkedHashMap<>();
    circle.forEach(ref -> starts.put(ref, own(ref, Cause.Standing.LAST_RESORT)));
    starts.values().removeIf(List::isEmpty);
    if (starts.isEmpty()) {
      gravest(circle)
          .ifPresent(
              it -> starts.put(it.subject(), List.of(new Origin(Unknown.cause(cluster, it), 0))));
    }
    List<Origin> shared =
        nearest(starts.values().stream().flatMap(List::stream).map(Origin::farther));
    circle.forEach(ref -> traced.put(ref, starts.getOrDefault(ref, shared)));
  }

  /** Among equals a pod, since it has a log to show. */
  private Optional<Symptom> gravest(Set<Ref> circle) {
    return circle.stream()
        .flatMap(ref -> Stream.ofNullable(notes.symptoms.get(ref)))
        .filter(symptom -> symptom.weight() != Symptom.Weight.QUIET)
        .max(Comparator.comparing(Symptom::weight).thenComparing(it -> it.subject().is(Kinds.POD)));
  }

  private List<Origin> own(Ref ref) {
    List<Origin> overriding = own(ref, Cause.Standing.OVERRIDING);
    return overriding.isEmpty()
        ? own(ref, Cause.Standing.IF_IT_HURTS, Cause.Standing.ALWAYS)
        : overriding;
  }

  private List<Origin> own(Ref ref, Cause.Standing... standings) {
    return causesAt.getOrDefault(ref, List.of()).stream()
        .filter(cause -> List.of(standings).contains(cause.standing()))
        .map(cause -> new Origin(cause, 0))
        .toList();
  }

  /** One of each cause: the nearest, and among those the gravest. */
  private static List<Origin> nearest(Stream<Origin> origins) {
    Map<Identity, Origin> nearest = new LinkedHashMap<>();
    origins
        .sorted(
            Comparator.comparingInt(Origin::distance)
                .thenComparing(origin -> origin.cause().finding().severity()))
        .forEach(origin -> nearest.putIfAbsent(Identity.of(origin.cause()), origin));
    return List.copyOf(nearest.values());
  }
}
