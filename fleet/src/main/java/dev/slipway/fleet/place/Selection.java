package dev.slipway.fleet.place;

import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A growing set of clusters that never exceeds a {@code maxGroups}. */
final class Selection {
  /** How many selected clusters each group of one constraint has. */
  private record Tally(Bound bound, Map<String, Integer> clustersByGroup) {
    int newGroups(Candidate candidate) {
      int count = 0;
      for (String group : bound.groupsOf(candidate.name())) {
        count += clustersByGroup.containsKey(group) ? 0 : 1;
      }
      return count;
    }

    boolean exceededBy(Candidate candidate) {
      return clustersByGroup.size() + newGroups(candidate) > bound.max();
    }

    boolean unmet() {
      return clustersByGroup.size() < bound.min();
    }

    void count(Candidate candidate, int change) {
      for (String group : bound.groupsOf(candidate.name())) {
        clustersByGroup.merge(group, change, Integer::sum);
        clustersByGroup.remove(group, 0);
      }
    }
  }

  private final List<Tally> tallies;
  private final Set<Candidate> selected = new LinkedHashSet<>();
  private long room;

  Selection(Spread spread) {
    tallies = spread.bounds().stream().map(bound -> new Tally(bound, new HashMap<>())).toList();
  }

  /** In the order in which they were added. */
  List<Candidate> candidates() {
    return List.copyOf(selected);
  }

  /** Whether every {@code minGroups} is met, with room for this many replicas. */
  boolean suffices(long replicas) {
    return !selected.isEmpty() && room >= replicas && tallies.stream().noneMatch(Tally::unmet);
  }

  /** The constraint whose {@code maxGroups} keeps the candidate out. */
  Optional<Bound> obstacleTo(Candidate candidate) {
    for (Tally tally : tallies) {
      if (tally.exceededBy(candidate)) {
        return Optional.of(tally.bound);
      }
    }
    return Optional.empty();
  }

  /** Adds the candidate if the constraints allow, and says whether it did. */
  boolean add(Candidate candidate) {
    if (obstacleTo(candidate).isPresent() || !selected.add(candidate)) {
      return false;
    }
    tallies.forEach(tally -> tally.count(candidate, 1));
    room += candidate.room();
    return true;
  }

  void remove(Candidate candidate) {
    selected.remove(candidate);
    tallies.forEach(tally -> tally.count(candidate, -1));
    room -= candidate.room();
  }

  /** Adds, in order, all that the constraints allow. */
  Selection fill(List<Candidate> candidates) {
    candidates.forEach(this::add);
    return this;
  }

  /**
   * Adds, in order, those that bring a {@code minGroups} closer. One that serves several
   * constraints goes before one that serves fewer, since each uses up places under the maximums.
   */
  Selection cover(List<Candidate> candidates) {
    for (int wanted = tallies.size(); wanted > 0; wanted--) {
      for (Candidate candidate : candidates) {
        if (tallies.stream().noneMatch(Tally::unmet)) {
          return this;
        }
        if (tallies.stream().filter(t -> t.unmet() && t.newGroups(candidate) > 0).count()
            >= wanted) {
          add(candidate);
        }
      }
    }
    return this;
  }
}
