package dev.slipway.fleet.place;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Divides replicas by fixed weights, from nothing each time and with no regard for room. */
record StaticDivision(int replicas, Spread spread, Webster webster) {

  Outcome among(List<Candidate> eligible) {
    List<Candidate> candidates =
        eligible.stream()
            .sorted(
                Comparator.comparingLong(Candidate::weight)
                    .reversed()
                    .thenComparing(Candidate::name, webster.nameOrder()))
            .toList();
    SpreadSearch search = new SpreadSearch(spread, candidates, 0);
    return search
        .choose(List.of(), (group, _) -> Candidate.weightOf(group))
        .map(
            best ->
                stayOn(Candidate.assignedOf(candidates), best)
                    .orElseGet(() -> moveTo(best, candidates)))
        .orElseGet(() -> Outcome.noClusterFit(search.failure()));
  }

  /** Where only some clusters may be used, a choice that weighs no more is not worth a move. */
  private Optional<Outcome> stayOn(List<Candidate> assigned, List<Candidate> best) {
    if (Candidate.weightOf(assigned) < Candidate.weightOf(best)
        || !spread.holdsFor(assigned.stream().map(Candidate::name).toList())) {
      return Optional.empty();
    }
    return shares(assigned)
        .filter(shares -> shares.size() == assigned.size())
        .map(shares -> new Outcome.Shared(assigned, shares));
  }

  private Outcome moveTo(List<Candidate> chosen, List<Candidate> candidates) {
    Map<String, Integer> shares = shares(chosen).orElse(Map.of());
    if (shares.isEmpty()) {
      return Outcome.tooFewReplicas(replicas, spread);
    }
    // A cluster that is left for good is no candidate next time, so it must not sway this choice.
    List<Candidate> remaining =
        candidates.stream().filter(c -> !c.lingering() || shares.containsKey(c.name())).toList();
    return remaining.size() < candidates.size()
        ? among(remaining)
        : new Outcome.Shared(chosen, shares);
  }

  private Optional<Map<String, Integer>> shares(List<Candidate> chosen) {
    return SpreadSearch.anchors(spread, chosen, replicas)
        .map(anchors -> webster.divide(replicas, chosen, Candidate::weight, anchors));
  }
}
