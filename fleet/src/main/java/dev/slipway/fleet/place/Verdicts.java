package dev.slipway.fleet.place;

import static java.util.Objects.requireNonNull;

import dev.slipway.fleet.api.cluster.Cluster;
import java.util.AbstractList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Puts into words what became of each cluster, once someone reads that. People do; the hub, which
 * decides far more often, does not.
 */
final class Verdicts extends AbstractList<Verdict> {
  private final Supplier<List<Verdict>> wording;
  private volatile @Nullable List<Verdict> worded;

  private Verdicts(Supplier<List<Verdict>> wording) {
    this.wording = wording;
  }

  @Override
  public Verdict get(int index) {
    return worded().get(index);
  }

  @Override
  public int size() {
    return worded().size();
  }

  private List<Verdict> worded() {
    List<Verdict> known = worded;
    if (known == null) {
      known = wording.get();
      worded = known;
    }
    return known;
  }

  /**
   * A verdict on every cluster, from the last attempt whose affinity selects it.
   *
   * @param passedOver the groups before the one in use, which were not tried
   */
  static List<Verdict> of(
      List<Cluster> clusters, List<Affinity> passedOver, List<Attempt> attempts) {
    return new Verdicts(() -> inWords(clusters, passedOver, attempts));
  }

  private static List<Verdict> inWords(
      List<Cluster> clusters, List<Affinity> passedOver, List<Attempt> attempts) {
    Map<String, Verdict> verdicts = new TreeMap<>(of(attempts.getLast()));
    for (Affinity earlier : passedOver) {
      String why =
          "it is in group %s, and a workload does not return to an earlier group by itself"
              .formatted(earlier.name());
      clusters.stream()
          .filter(cluster -> earlier.tierOf(cluster).isPresent())
          .forEach(
              cluster -> verdicts.put(cluster.name(), new Verdict(cluster.name(), false, why)));
    }
    if (attempts.size() + passedOver.size() > 1) {
      for (Attempt attempt : attempts) {
        Map<String, Verdict> own = of(attempt);
        attempt
            .filter()
            .matching()
            .forEach(name -> verdicts.put(name, requireNonNull(own.get(name))));
      }
    }
    return List.copyOf(verdicts.values());
  }

  private static Map<String, Verdict> of(Attempt attempt) {
    Map<String, Verdict> verdicts = new HashMap<>();
    attempt
        .filter()
        .dropped()
        .forEach((name, why) -> verdicts.put(name, new Verdict(name, false, why)));
    Function<Candidate, Verdict> judge =
        switch (attempt.outcome()) {
          case Outcome.Shared shared -> judgeOf(attempt, shared);
          case Outcome.Refused refused ->
              each -> new Verdict(each.name(), false, despite(attempt.request(), each, refused));
        };
    attempt.filter().candidates().forEach(each -> verdicts.put(each.name(), judge.apply(each)));
    verdicts.replaceAll(
        (name, bare) -> new Verdict(name, bare.taken(), attempt.affinity().qualify(bare.reason())));
    return verdicts;
  }

  private static Function<Candidate, Verdict> judgeOf(Attempt attempt, Outcome.Shared shared) {
    Selection chosen = new Selection(attempt.spread()).fill(shared.chosen());
    return candidate -> {
      Integer share = shared.shares().get(candidate.name());
      return share == null
          ? new Verdict(candidate.name(), false, whyLeft(attempt.request(), candidate, chosen))
          : new Verdict(candidate.name(), true, whyTaken(attempt.request(), candidate, share));
    };
  }

  private static String despite(Request request, Candidate candidate, Outcome.Refused refused) {
    String room = Strategy.of(request).needsRoom() ? " with room for " + candidate.room() : "";
    return "it is eligible" + room + ", but " + refused.message();
  }

  private static String whyTaken(Request request, Candidate candidate, int share) {
    if (request.replicas().isEmpty()) {
      return "it is eligible and gets a copy";
    }
    if (request.total() == 0) {
      return "it keeps the object, with 0 replicas";
    }
    String all = Words.count(request.total(), "replica");
    return switch (Strategy.of(request)) {
      case DUPLICATED -> "it is eligible and gets a full copy, with " + all;
      case STATIC -> "it gets %d of %s, with weight %d".formatted(share, all, candidate.weight());
      case DYNAMIC, AGGREGATED ->
          "it gets %d of %s%s, with room for %d"
              .formatted(share, all, candidate.tier() > 0 ? " as overflow" : "", candidate.room());
    };
  }

  private static String whyLeft(Request request, Candidate candidate, Selection chosen) {
    Strategy strategy = Strategy.of(request);
    if (strategy.needsRoom() && request.total() > 0 && candidate.room() == 0) {
      return "it reports no room for a replica";
    }
    Optional<Bound> obstacle = chosen.obstacleTo(candidate);
    if (obstacle.isPresent()) {
      Bound bound = obstacle.orElseThrow();
      return "spreadConstraints allow %s, and others were chosen"
          .formatted(bound.inWords(bound.max()));
    }
    if (request.total() == 0) {
      return "there are no replicas to give it";
    }
    if (strategy == Strategy.STATIC) {
      return "with weight %d, its share of %s rounds to 0"
          .formatted(candidate.weight(), Words.count(request.total(), "replica"));
    }
    return "it has room for %d, but %s"
        .formatted(
            candidate.room(),
            candidate.tier() > 0
                ? "no overflow reaches it"
                : "other clusters hold all the replicas");
  }
}
