package dev.slipway.fleet.place;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.ToIntFunction;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;

/**
 * Divides replicas by room. Only the difference from what the clusters hold is added or removed, so
 * a settled workload stays as it is.
 *
 * @param aggregated whether to use as few clusters as will do
 */
record DynamicDivision(int replicas, boolean aggregated, Spread spread, Webster webster) {

  Outcome among(List<Candidate> eligible) {
    List<Candidate> candidates = eligible.stream().filter(each -> each.room() > 0).toList();
    long room = Candidate.roomOf(candidates);
    if (room < replicas) {
      return Outcome.unschedulable(
          "there is room for %d of %s on %s"
              .formatted(
                  room,
                  Words.count(replicas, "replica"),
                  Words.count(eligible.size(), "eligible cluster")));
    }
    return spread
        .shortfall(candidates.stream().map(Candidate::name).toList(), "clusters with room")
        .map(Outcome::unschedulable)
        .orElseGet(() -> chooseAndDivide(candidates));
  }

  private Outcome chooseAndDivide(List<Candidate> candidates) {
    SpreadSearch search = new SpreadSearch(spread, candidates, replicas);
    return search
        .choose(
            Candidate.assignedOf(candidates),
            (group, bound) ->
                Math.min(Candidate.roomOf(group), Math.ceilDiv(replicas, bound.min())))
        .map(chosen -> spreadOut(chosen, divide(chosen)))
        .orElseGet(() -> Outcome.unschedulable(search.failure()));
  }

  /** Tiers fill from the first and empty from the last. */
  private Map<String, Integer> divide(List<Candidate> chosen) {
    NavigableMap<Integer, List<Candidate>> tiers =
        chosen.stream()
            .collect(Collectors.groupingBy(Candidate::tier, TreeMap::new, Collectors.toList()));
    long missing = replicas - heldBy(chosen);
    Map<String, Integer> shares = new HashMap<>();
    for (List<Candidate> tier : (missing < 0 ? tiers.descendingMap() : tiers).values()) {
      long held = heldBy(tier);
      long change = Math.clamp(missing, -held, Candidate.roomOf(tier) - held);
      shares.putAll(change < 0 ? share(held + change, tier, Candidate::held) : grow(tier, change));
      missing -= change;
    }
    return shares;
  }

  private Map<String, Integer> grow(List<Candidate> tier, long more) {
    Map<String, Integer> shares = new HashMap<>(share(more, tier, Candidate::free));
    tier.stream()
        .filter(each -> each.held() > 0)
        .forEach(each -> shares.merge(each.name(), each.held(), Integer::sum));
    return shares;
  }

  /** No share exceeds its weight, since the count does not exceed the sum of the weights. */
  private Map<String, Integer> share(
      long count, List<Candidate> tier, ToLongFunction<Candidate> weight) {
    if (count == 0) {
      return Map.of();
    }
    List<Candidate> sharers = aggregated ? fewestFor(count, tier, weight) : tier;
    return webster.divide(Math.toIntExact(count), sharers, weight, Set.of());
  }

  /** The shortest list that suffices, of the clusters in use and then the others, largest first. */
  private static List<Candidate> fewestFor(
      long count, List<Candidate> tier, ToLongFunction<Candidate> size) {
    List<Candidate> ranked =
        tier.stream()
            .sorted(
                Comparator.comparing((Candidate each) -> each.held() == 0)
                    .thenComparing(each -> !each.assigned())
                    .thenComparing(Comparator.comparingLong(size).reversed()))
            .toList();
    int taken = 0;
    long missing = count;
    while (missing > 0) {
      missing -= size.applyAsLong(ranked.get(taken++));
    }
    return ranked.subList(0, taken);
  }

  /** Moves single replicas to unused groups until every {@code minGroups} is met. */
  private Outcome spreadOut(List<Candidate> chosen, Map<String, Integer> shares) {
    if (spread.holdsFor(shares.keySet())) {
      return new Outcome.Shared(chosen, shares);
    }
    ToIntFunction<Candidate> share = each -> shares.getOrDefault(each.name(), 0);
    List<Candidate> fullestFirst =
        chosen.stream().sorted(Comparator.comparingInt(share).reversed()).toList();
    Set<Candidate> anchors = SpreadSearch.anchors(spread, fullestFirst, replicas).orElse(Set.of());
    if (anchors.isEmpty()) {
      return Outcome.tooFewReplicas(replicas, spread);
    }
    for (Candidate anchor : anchors) {
      if (shares.putIfAbsent(anchor.name(), 1) == null) {
        Candidate donor =
            chosen.stream()
                .filter(each -> share.applyAsInt(each) > (anchors.contains(each) ? 1 : 0))
                .max(Comparator.comparingInt(Candidate::tier).thenComparingInt(share))
                .orElseThrow();
        shares.merge(donor.name(), -1, Integer::sum);
        shares.remove(donor.name(), 0);
      }
    }
    return new Outcome.Shared(chosen, shares);
  }

  private static long heldBy(List<Candidate> candidates) {
    return candidates.stream().mapToLong(Candidate::held).sum();
  }
}
