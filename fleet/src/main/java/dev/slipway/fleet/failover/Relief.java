package dev.slipway.fleet.failover;

import dev.slipway.core.text.Prose;
import dev.slipway.fleet.api.work.Target;
import dev.slipway.fleet.binding.Moves;
import dev.slipway.fleet.place.Decision;
import dev.slipway.fleet.place.Request;
import dev.slipway.fleet.place.Scheduler;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * Moves replicas that find no node. A cluster's totals may show room that no single node has, or
 * none that the pod may use.
 */
public record Relief(Request request, Terrain terrain, Moves moves) {
  public Verdict judge() {
    int patience = terrain.terms().settings().unschedulableSeconds();
    if (patience == 0 || !Scheduler.dividesByRoom(request)) {
      return Verdict.SETTLED;
    }
    return terrain.outlook().stuck().entrySet().stream()
        .min(Comparator.comparing(each -> each.getValue().since()))
        .map(
            longest -> {
              Instant due = longest.getValue().since().plusSeconds(patience);
              return due.isAfter(terrain.outlook().now())
                  ? new Verdict.Later(due)
                  : relieve(longest.getKey(), longest.getValue().replicas());
            })
        .orElse(Verdict.SETTLED);
  }

  private Verdict relieve(String cluster, int stuck) {
    List<Target> scheduled =
        request.current().stream()
            .map(
                target ->
                    target.name().equals(cluster)
                        ? new Target(cluster, target.replicas() - stuck)
                        : target)
            .filter(target -> target.replicas() > 0)
            .toList();
    return switch (terrain.placeBeside(
        request.from(scheduled, request.currentAffinity()), cluster)) {
      case Decision.Unplaced unplaced ->
          new Verdict.Stay(List.of(cluster), unplaced.message(), false);
      case Decision.Placed placed -> accept(placed, cluster, stuck);
    };
  }

  private Verdict accept(Decision.Placed placed, String cluster, int stuck) {
    List<String> gaining = Shares.gaining(request.current(), placed.targets());
    if (gaining.isEmpty()
        || gaining.stream()
            .anyMatch(
                other -> terrain.isAway(other) || terrain.outlook().stuck().containsKey(other))) {
      return new Verdict.Stay(List.of(cluster), "no other cluster would do better", false);
    }
    long until = terrain.outlook().now().plus(Eviction.AVOIDED_FOR).getEpochSecond();
    return new Verdict.Move(
        placed,
        List.of(),
        moves.withAvoided(
            Stream.concat(
                    moves.avoided().stream(), Stream.of(new Moves.Avoided(cluster, true, until)))
                .toList()),
        "%s found no node on %s, so the share of %s grows."
            .formatted(Prose.count(stuck, "replica"), cluster, Prose.list(gaining)));
  }
}
