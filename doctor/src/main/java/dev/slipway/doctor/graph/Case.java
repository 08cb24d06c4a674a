package dev.slipway.doctor.graph;

import dev.slipway.core.text.Prose;
import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.view.Cluster;
import dev.slipway.doctor.view.Revisions;
import dev.slipway.kube.object.KubeObject;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One cause with the symptoms that were traced to it. */
final class Case {
  private static final int MOST_LINES = 12;
  private static final int MOST_CONSEQUENCES = 2;

  private record Harm(Symptom symptom, int distance) {}

  private final Map<Ref, Harm> harms = new LinkedHashMap<>();
  private final Set<Ref> involved = new TreeSet<>();
  private final List<String> consequences = new ArrayList<>();
  private final Set<Cause> opened = Collections.newSetFromMap(new IdentityHashMap<>());

  /** Null while only quiet symptoms lead here. */
  private @Nullable Cause cause;

  /** Makes it one to report, in the words of the gravest cause given. */
  void open(Cause stated) {
    if (cause == null || stated.finding().severity().compareTo(cause.finding().severity()) < 0) {
      cause = stated;
    }
    involved.add(stated.culprit());
    if (stated.standing() == Cause.Standing.ALWAYS && opened.add(stated)) {
      involved.addAll(stated.explains());
    }
  }

  void add(Cause stated, Symptom symptom, int distance) {
    if (symptom.weight() != Symptom.Weight.QUIET) {
      open(stated);
    }
    harms.putIfAbsent(symptom.subject(), new Harm(symptom, distance));
    involved.add(symptom.subject());
  }

  void mention(String consequence) {
    if (consequences.size() < MOST_CONSEQUENCES) {
      consequences.add(consequence);
    }
  }

  Optional<Diagnosis.Verdict> verdict(Cluster cluster) {
    return Optional.ofNullable(cause)
        .map(
            found ->
                new Diagnosis.Verdict(
                    found.finding().adding(consequences).withSymptoms(lines(cluster, found)),
                    found.lasting() && !isBeingReplaced(cluster, found),
                    involved));
  }

  /** Whether it harms only an old revision: the rollout under way may be its very fix. */
  private boolean isBeingReplaced(Cluster cluster, Cause found) {
    List<KubeObject> harmed =
        Stream.concat(harms.keySet().stream(), found.explains().stream())
            .filter(ref -> ref.is(Kinds.POD) || ref.is(Kinds.REPLICA_SET))
            .flatMap(ref -> cluster.get(ref).stream())
            .toList();
    return !harmed.isEmpty() && harmed.stream().allMatch(it -> Revisions.isOld(cluster, it));
  }

  /** The pods of one workload share a line. What the message has said already gets none. */
  private List<String> lines(Cluster cluster, Cause found) {
    Map<List<Ref>, List<Symptom>> groups = new LinkedHashMap<>();
    harms.values().stream()
        .sorted(Comparator.comparingInt(Harm::distance))
        .map(Harm::symptom)
        .forEach(
            symptom ->
                groups
                    .computeIfAbsent(group(cluster, symptom.subject()), _ -> new ArrayList<>())
                    .add(symptom));
    groups.values().removeIf(group -> group.size() == 1 && Unknown.tells(found, group.getFirst()));
    List<String> lines = new ArrayList<>();
    // Each kind gets its turn, so that many of one do not crowd out the only one of another.
    Map<String, Integer> counts = new HashMap<>();
    Map<List<Ref>, Integer> turns = new HashMap<>();
    groups.forEach(
        (key, group) ->
            turns.put(key, counts.merge(group.getFirst().subject().kind(), 1, Integer::sum)));
    Set<List<Ref>> shown =
        groups.keySet().stream()
            .sorted(Comparator.comparingInt(key -> turns.getOrDefault(key, 0)))
            .limit(MOST_LINES)
            .collect(Collectors.toSet());
    groups.entrySet().stream()
        .filter(group -> shown.contains(group.getKey()))
        .forEach(group -> lines.add(line(group.getValue())));
    if (groups.size() > MOST_LINES) {
      lines.add("and " + (groups.size() - MOST_LINES) + " more");
    }
    return lines;
  }

  private static List<Ref> group(Cluster cluster, Ref subject) {
    return subject.is(Kinds.POD)
        ? List.of(
            cluster.get(subject).map(cluster::topOwner).orElse(subject), Ref.of(Kinds.POD, ""))
        : List.of(subject);
  }

  private static String line(List<Symptom> group) {
    Symptom first = group.getFirst();
    return first.subject()
        + (group.size() == 1 ? "" : ", like " + Prose.count(group.size() - 1, "other") + ",")
        + " "
        + first.text();
  }
}
