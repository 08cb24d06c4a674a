package dev.slipway.fleet.failover;

import dev.slipway.core.text.Prose;
import dev.slipway.fleet.binding.Cause;
import dev.slipway.fleet.binding.Loan;
import dev.slipway.fleet.binding.Moves;
import dev.slipway.fleet.place.Decision;
import dev.slipway.fleet.place.Request;
import dev.slipway.fleet.place.Scheduler;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Takes a workload off the clusters whose notice is due, but only for a place that is better. */
public record Eviction(Request request, Terrain terrain, Moves moves) {
  /** Keeps a workload that fails everywhere from going round the fleet. */
  static final Duration AVOIDED_FOR = Duration.ofMinutes(10);

  public Verdict judge() {
    List<Notice> notices =
        request.current().stream()
            .flatMap(target -> terrain.noticeFrom(target.name()).stream())
            .toList();
    List<Notice> due = notices.stream().filter(notice -> terrain.isDue(notice.cluster())).toList();
    if (due.isEmpty()) {
      return notices.stream()
          .map(Notice::due)
          .min(Comparator.naturalOrder())
          .<Verdict>map(Verdict.Later::new)
          .orElse(Verdict.SETTLED);
    }
    Verdict all = leaving(due);
    if (all instanceof Verdict.Move || due.size() == 1) {
      return all;
    }
    // There may be a place for some. The move comes back as a change, and the rest is judged then.
    return Stream.concat(
            Stream.of(due.stream().filter(notice -> !isOwnFault(notice)).toList()),
            due.stream().map(List::of))
        .filter(some -> !some.isEmpty())
        .map(this::leaving)
        .filter(Verdict.Move.class::isInstance)
        .findFirst()
        .orElse(all);
  }

  Verdict leaving(List<Notice> notices) {
    List<String> clusters = notices.stream().map(Notice::cluster).toList();
    boolean ownFault = notices.stream().allMatch(Eviction::isOwnFault);
    return switch (terrain.placeAroundAbsent(request, Set.copyOf(clusters), !ownFault)) {
      case Decision.Unplaced unplaced -> new Verdict.Stay(clusters, unplaced.message(), false);
      case Decision.Placed placed -> {
        List<String> gaining = Shares.gaining(request.current(), placed.targets());
        if (gaining.isEmpty() || losesCopies(placed)) {
          yield new Verdict.Stay(
              clusters, "every other cluster that it may use has it already", true);
        }
        yield gaining.stream()
            .flatMap(cluster -> whyNoBetter(cluster, ownFault).stream())
            .findFirst()
            .<Verdict>map(why -> new Verdict.Stay(clusters, why, false))
            .orElseGet(
                () ->
                    new Verdict.Move(
                        placed,
                        notices,
                        remember(notices),
                        "It moves from %s to %s, since %s."
                            .formatted(
                                Prose.list(clusters),
                                Prose.list(gaining),
                                notices.getFirst().why())));
      }
    };
  }

  /** A later affinity group is what the policy asks for, whatever its size. */
  private boolean losesCopies(Decision.Placed placed) {
    return !Scheduler.divides(request)
        && placed.affinityName().equals(request.currentAffinity())
        && placed.targets().size() < request.current().size();
  }

  private Optional<String> whyNoBetter(String cluster, boolean ownFault) {
    if (terrain.isAway(cluster)) {
      return Optional.of("it would go to " + cluster + ", which is not Ready");
    }
    return terrain
        .noticeFrom(cluster)
        .filter(notice -> isOwnFault(notice) ? ownFault : terrain.isDue(cluster))
        .map(notice -> "it would go to " + cluster + ", but " + notice.why());
  }

  private Moves remember(List<Notice> notices) {
    long until = terrain.outlook().now().plus(AVOIDED_FOR).getEpochSecond();
    Stream<Moves.Avoided> failed =
        notices.stream()
            .filter(Eviction::isOwnFault)
            .map(notice -> new Moves.Avoided(notice.cluster(), false, until));
    Moves next = moves.withAvoided(Stream.concat(moves.avoided().stream(), failed).toList());
    if (!moves.home().isEmpty() || notices.stream().allMatch(Eviction::isOwnFault)) {
      return next;
    }
    Loan loan = moves.loan();
    return loan == null
        ? next.withHome(request.current(), request.currentAffinity())
        : next.withHome(loan.before(), loan.affinity());
  }

  private static boolean isOwnFault(Notice notice) {
    return notice.cause() == Cause.APPLICATION_FAILURE;
  }
}
