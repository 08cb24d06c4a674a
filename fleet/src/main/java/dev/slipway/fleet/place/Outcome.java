package dev.slipway.fleet.place;

import java.util.List;
import java.util.Map;

/** What came of sharing a workload among one set of candidates. */
sealed interface Outcome {
  /**
   * The workload fits.
   *
   * @param chosen the candidates that the spread constraints left
   * @param shares the replicas by cluster, for those of them that get the workload
   */
  record Shared(List<Candidate> chosen, Map<String, Integer> shares) implements Outcome {}

  record Refused(String reason, String message) implements Outcome {}

  static Outcome noClusterFit(String message) {
    return new Refused(Decision.Unplaced.NO_CLUSTER_FIT, message);
  }

  static Outcome unschedulable(String message) {
    return new Refused(Decision.Unplaced.UNSCHEDULABLE, message);
  }

  static Outcome tooFewReplicas(int replicas, Spread spread) {
    return unschedulable(
        "%s on the chosen clusters cannot be in %s at once"
            .formatted(Words.count(replicas, "replica"), spread));
  }
}
