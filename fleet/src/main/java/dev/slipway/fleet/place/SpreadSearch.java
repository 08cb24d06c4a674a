package dev.slipway.fleet.place;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToDoubleBiFunction;

/**
 * Finds clusters that meet all spread constraints at once and have room enough.
 *
 * <p>That is NP-hard in general, so the work is bounded. Greedy passes come first: from where the
 * workload is, then within the best groups, then over all candidates. Last, subsets are tried up to
 * a limit that covers every subset of 16 clusters.
 */
final class SpreadSearch {
  private static final int MOST_SHORTLISTS = 1 << 10;
  private static final int MOST_SUBSETS = 1 << 16;
  private static final int SINGLE_SWAPS = 16;

  private final Spread spread;
  private final List<Candidate> candidates;
  private final long roomNeeded;
  private int subsetsLeft = MOST_SUBSETS;

  /** The candidates come best first. */
  SpreadSearch(Spread spread, List<Candidate> candidates, long roomNeeded) {
    this.spread = spread;
    this.candidates = candidates;
    this.roomNeeded = roomNeeded;
  }

  /**
   * At most {@code replicas} of the chosen clusters that meet every {@code minGroups} by
   * themselves. With a replica on each, a divided workload is spread however the rest are shared.
   */
  static Optional<Set<Candidate>> anchors(Spread spread, List<Candidate> chosen, int replicas) {
    Spread limited = spread.onAtMost(replicas, chosen);
    return Optional.of(new Selection(limited).cover(chosen))
        .filter(selection -> selection.suffices(0))
        .or(() -> new SpreadSearch(limited, chosen, 0).trySubsets())
        .map(selection -> Set.copyOf(selection.candidates()));
  }

  /**
   * As many candidates as the constraints allow, best first.
   *
   * @param staying all are kept if they can be, so a choice that was good before is made again
   * @param score how much the workload would like one group of a constraint
   */
  Optional<List<Candidate>> choose(
      List<Candidate> staying, ToDoubleBiFunction<List<Candidate>, Bound> score) {
    if (spread.bounds().isEmpty()
        && !candidates.isEmpty()
        && Candidate.roomOf(candidates) >= roomNeeded) {
      return Optional.of(candidates);
    }
    return Optional.of(staying)
        .filter(kept -> !kept.isEmpty())
        .flatMap(kept -> tryGreedily(kept, candidates))
        .or(() -> tryShortlists(score))
        .or(() -> tryGreedily(List.of(), candidates))
        .or(this::trySubsets)
        .map(selection -> Set.copyOf(selection.fill(candidates).candidates()))
        .map(chosen -> candidates.stream().filter(chosen::contains).toList());
  }

  /** Whether a search that found nothing stopped at its limit, and so proves nothing. */
  boolean gaveUp() {
    return subsetsLeft <= 0;
  }

  private Optional<Selection> tryShortlists(ToDoubleBiFunction<List<Candidate>, Bound> score) {
    return new Shortlists(spread, score)
        .of(candidates)
        .limit(MOST_SHORTLISTS)
        .flatMap(shortlist -> tryGreedily(List.of(), shortlist).stream())
        .findFirst();
  }

  /** Takes the best; while that falls short, gives up more of the last for the roomiest. */
  private Optional<Selection> tryGreedily(List<Candidate> staying, List<Candidate> pool) {
    Selection selection = new Selection(spread).fill(staying).cover(pool).fill(pool);
    List<Candidate> best = selection.candidates();
    List<Candidate> roomiest = pool.stream().sorted(Candidate.ROOMIEST_FIRST).toList();
    int kept = best.size();
    while (!selection.suffices(roomNeeded)) {
      if (kept == 0) {
        return Optional.empty();
      }
      kept = best.size() - kept < SINGLE_SWAPS ? kept - 1 : kept / 2;
      selection = new Selection(spread).fill(best.subList(0, kept)).cover(roomiest).fill(roomiest);
    }
    return Optional.of(selection);
  }

  private Optional<Selection> trySubsets() {
    Selection selection = new Selection(spread);
    return extend(selection, 0) ? Optional.of(selection) : Optional.empty();
  }

  private boolean extend(Selection selection, int from) {
    if (selection.suffices(roomNeeded)) {
      return true;
    }
    for (int next = from; next < candidates.size() && !gaveUp(); next++) {
      subsetsLeft--;
      Candidate candidate = candidates.get(next);
      if (selection.add(candidate)) {
        if (extend(selection, next + 1)) {
          return true;
        }
        selection.remove(candidate);
      }
    }
    return false;
  }

  /** Why {@link #choose} found nothing. */
  String failure() {
    return "%s %s%s"
        .formatted(
            gaveUp()
                ? "a limited search of %d eligible clusters found no choice with"
                    .formatted(candidates.size())
                : "no choice among %s has"
                    .formatted(Words.count(candidates.size(), "eligible cluster")),
            spread,
            roomNeeded == 0 ? "" : " and room for " + Words.count(roomNeeded, "replica"));
  }
}
