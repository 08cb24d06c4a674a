package dev.slipway.fleet.failover;

import static java.util.Objects.requireNonNull;

import dev.slipway.core.text.Prose;
import dev.slipway.fleet.api.work.Target;
import dev.slipway.fleet.binding.Moves;
import dev.slipway.fleet.place.Decision;
import dev.slipway.fleet.place.Request;
import dev.slipway.fleet.place.Scheduler;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Places a workload as if it had never left the clusters that have recovered. */
public record Failback(Request request, Terrain terrain, Moves moves) {
  public Verdict judge() {
    Duration recovery = terrain.terms().recovery().orElse(null);
    if (recovery == null) {
      return Verdict.SETTLED;
    }
    Map<String, Instant> fitFrom = new TreeMap<>();
    for (String name : Shares.names(moves.home())) {
      terrain
          .cluster(name)
          .filter(
              cluster ->
                  !request.runsOn(name)
                      && terrain.noticeFrom(name).isEmpty()
                      && Scheduler.welcomes(request, cluster))
          .flatMap(Absences::readySince)
          .ifPresent(since -> fitFrom.put(name, since.plus(recovery)));
    }
    List<String> back =
        fitFrom.keySet().stream()
            .filter(name -> !requireNonNull(fitFrom.get(name)).isAfter(terrain.outlook().now()))
            .toList();
    if (back.isEmpty()) {
      return fitFrom.values().stream()
          .min(Comparator.naturalOrder())
          .<Verdict>map(Verdict.Later::new)
          .orElse(Verdict.SETTLED);
    }
    Map<Boolean, List<Target>> byFitness =
        moves.home().stream()
            .collect(
                Collectors.partitioningBy(
                    target -> request.runsOn(target.name()) || back.contains(target.name())));
    Request asBefore = request.from(requireNonNull(byFitness.get(true)), moves.homeAffinity());
    Set<String> stillOut = Set.copyOf(Shares.names(requireNonNull(byFitness.get(false))));
    return switch (terrain.place(asBefore, stillOut, false)) {
      case Decision.Unplaced unplaced -> stay(unplaced.message());
      case Decision.Placed placed -> accept(placed, back);
    };
  }

  private Verdict accept(Decision.Placed placed, List<String> back) {
    List<String> gaining = Shares.gaining(request.current(), placed.targets());
    if (Collections.disjoint(gaining, back)) {
      return Verdict.SETTLED;
    }
    if (gaining.stream().anyMatch(terrain::isAway)) {
      return stay("a cluster that would gain is not Ready");
    }
    // The scheduler took the replicas of the past to be running, and so to have their room.
    if (!Scheduler.hasRoom(terrain.withOldCopies(request), placed.targets(), terrain.all())) {
      return stay("there is no room for it on " + Prose.list(back));
    }
    if (!Scheduler.divides(request)
        && placed.targets().size() < Math.min(request.current().size(), moves.home().size())) {
      return stay("it would have fewer copies until more of its clusters recover");
    }
    return new Verdict.Move(
        placed,
        List.of(),
        moves.withHandover(Shares.handover(request.current(), placed.targets())),
        "It moves back to %s.".formatted(Prose.list(back)));
  }

  private Verdict stay(String why) {
    return new Verdict.Stay(Shares.names(request.current()), why, false);
  }
}
