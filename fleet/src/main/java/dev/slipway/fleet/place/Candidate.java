package dev.slipway.fleet.place;

import java.util.Comparator;
import java.util.List;

/**
 * A cluster that has passed the filter, reduced to what choosing and dividing need.
 *
 * @param tier 0 for the affinity itself, then its overflow tiers in order
 * @param assigned whether the workload is here, and should rather stay
 * @param lingering whether it passed only because the workload is here, so that there is no way
 *     back
 * @param held the replicas that are here
 * @param free how many more would fit
 * @param weight its static weight
 */
record Candidate(
    String name, int tier, boolean assigned, boolean lingering, int held, long free, long weight) {

  static final Comparator<Candidate> ROOMIEST_FIRST =
      Comparator.comparingLong(Candidate::room).reversed();

  static final Comparator<Candidate> BEST_FIRST =
      Comparator.comparingInt(Candidate::tier)
          .thenComparing(candidate -> !candidate.assigned)
          .thenComparing(ROOMIEST_FIRST)
          .thenComparing(Candidate::name);

  /** How many of the workload's replicas it can hold in all. */
  long room() {
    return free + held;
  }

  static long roomOf(List<Candidate> candidates) {
    return candidates.stream().mapToLong(Candidate::room).sum();
  }

  /** As a double, since the sum of several weights may be beyond a long. */
  static double weightOf(List<Candidate> candidates) {
    return candidates.stream().mapToDouble(Candidate::weight).sum();
  }

  static List<Candidate> assignedOf(List<Candidate> candidates) {
    return candidates.stream().filter(Candidate::assigned).toList();
  }
}
