package dev.slipway.fleet.place;

import dev.slipway.fleet.api.cluster.Cluster;
import dev.slipway.fleet.api.policy.Placement.SpreadConstraint;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * One spread constraint, with its defaults filled in.
 *
 * @param by what it groups clusters by: {@code region}, say, or {@code label rack}
 * @param groups by cluster name. A cluster may be in several zones, and then counts for each
 */
record Bound(String by, int min, int max, Map<String, List<String>> groups) {
  static final String CLUSTER = "cluster";
  private static final int NO_LIMIT = Integer.MAX_VALUE;

  static Bound of(SpreadConstraint constraint, List<Cluster> clusters) {
    String label = constraint.spreadByLabel();
    String field = constraint.spreadByField().isEmpty() ? CLUSTER : constraint.spreadByField();
    Map<String, List<String>> groups = new HashMap<>();
    for (Cluster cluster : clusters) {
      Stream<String> values =
          label.isEmpty()
              ? cluster.field(field).stream().distinct()
              : Stream.ofNullable(cluster.object().labels().get(label));
      groups.put(cluster.name(), values.toList());
    }
    return new Bound(
        label.isEmpty() ? field : "label " + label,
        Math.max(constraint.minGroups(), 1),
        constraint.maxGroups() > 0 ? constraint.maxGroups() : NO_LIMIT,
        groups);
  }

  List<String> groupsOf(String cluster) {
    return groups.getOrDefault(cluster, List.of());
  }

  int countIn(Stream<String> clusters) {
    return (int) clusters.flatMap(cluster -> groupsOf(cluster).stream()).distinct().count();
  }

  int countIn(List<Candidate> candidates) {
    return countIn(candidates.stream().map(Candidate::name));
  }

  /** Such as "2 regions" or "1 value of label rack". */
  String inWords(int number) {
    return by.startsWith("label ")
        ? Words.count(number, "value") + " of " + by
        : Words.count(number, by);
  }

  @Override
  public String toString() {
    if (max == NO_LIMIT) {
      return "at least " + inWords(min);
    }
    return (min == max ? "exactly " : min + " to ") + inWords(max);
  }
}
