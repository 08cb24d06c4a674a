package dev.slipway.fleet.place;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleBiFunction;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Narrows candidates to the most promising groups, where a constraint allows only some of them. */
final class Shortlists {
  private final Spread spread;
  private final ToDoubleBiFunction<List<Candidate>, Bound> score;

  /** The score says how much the workload would like one group of a constraint. */
  Shortlists(Spread spread, ToDoubleBiFunction<List<Candidate>, Bound> score) {
    this.spread = spread;
    this.score = score;
  }

  /** Lazily, and best first. Each keeps the order of the candidates. */
  Stream<List<Candidate>> of(List<Candidate> candidates) {
    Stream<List<Candidate>> lists = Stream.of(candidates);
    for (Bound bound : spread.bounds()) {
      lists = lists.flatMap(list -> narrow(list, bound));
    }
    return lists;
  }

  private Stream<List<Candidate>> narrow(List<Candidate> candidates, Bound bound) {
    if (bound.by().equals(Bound.CLUSTER) || bound.countIn(candidates) <= bound.max()) {
      return Stream.of(candidates);
    }
    List<List<Candidate>> groups = ranked(candidates, bound);
    if (bound.max() == 1) {
      return groups.stream();
    }
    return Stream.concat(Stream.of(groups), strengths().map(each -> sortedBy(each, groups)))
        .map(ranking -> ranking.stream().limit(bound.max()).flatMap(List::stream))
        .map(best -> best.collect(Collectors.toSet()))
        .distinct()
        .map(best -> candidates.stream().filter(best::contains).toList());
  }

  /** By overflow tier, score and size, and then by each group's best cluster. */
  private List<List<Candidate>> ranked(List<Candidate> candidates, Bound bound) {
    Map<String, List<Candidate>> groups = new LinkedHashMap<>();
    for (Candidate candidate : candidates) {
      for (String group : bound.groupsOf(candidate.name())) {
        groups.computeIfAbsent(group, _ -> new ArrayList<>()).add(candidate);
      }
    }
    return groups.values().stream()
        .sorted(
            Comparator.comparingInt((List<Candidate> group) -> group.getFirst().tier())
                .thenComparingDouble(group -> -score.applyAsDouble(group, bound))
                .thenComparingInt(group -> -group.size()))
        .toList();
  }

  /** What the favourite groups may lack: room, or enough groups of another constraint. */
  private Stream<ToDoubleFunction<List<Candidate>>> strengths() {
    return Stream.concat(
        Stream.<ToDoubleFunction<List<Candidate>>>of(this::usableRoom),
        spread.bounds().stream().<ToDoubleFunction<List<Candidate>>>map(other -> other::countIn));
  }

  private double usableRoom(List<Candidate> group) {
    return Candidate.roomOf(
        group.stream().sorted(Candidate.ROOMIEST_FIRST).limit(spread.mostClusters()).toList());
  }

  private static List<List<Candidate>> sortedBy(
      ToDoubleFunction<List<Candidate>> strength, List<List<Candidate>> groups) {
    return groups.stream().sorted(Comparator.comparingDouble(strength).reversed()).toList();
  }
}
