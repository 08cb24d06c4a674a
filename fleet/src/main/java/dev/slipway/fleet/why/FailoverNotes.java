package dev.slipway.fleet.why;

import dev.slipway.core.text.Prose;
import dev.slipway.fleet.api.Marks;
import dev.slipway.fleet.api.cluster.Cluster;
import dev.slipway.fleet.api.work.EvictionTask;
import dev.slipway.fleet.api.work.Target;
import dev.slipway.fleet.bind.Forecast;
import dev.slipway.fleet.binding.Cause;
import dev.slipway.fleet.binding.Moves;
import dev.slipway.fleet.failover.Absences;
import dev.slipway.fleet.failover.Maintenance;
import dev.slipway.fleet.failover.Shares;
import dev.slipway.fleet.failover.Terms;
import dev.slipway.fleet.failover.Verdict;
import dev.slipway.kube.object.Condition;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** What a failure would do to a workload, and what one is doing now. */
record FailoverNotes(Forecast forecast) {
  List<String> all() {
    List<String> notes = new ArrayList<>(List.of(terms()));
    forecast
        .terms()
        .sickness()
        .ifPresent(
            borne ->
                notes.add(
                    "It leaves a cluster on which it has been unhealthy for %s."
                        .formatted(Prose.span(borne))));
    Set<String> doubted = Absences.doubted(forecast.clusters());
    if (forecast.terms().absence().isPresent()
        && forecast.binding().spec().clusters().stream()
            .map(Target::name)
            .anyMatch(doubted::contains)) {
      notes.add(
          "%s vanished at once, which is over half of the fleet. The hub suspects its own network and moves nothing. If one is really gone, say so with `slipway fleet drain`."
              .formatted(Prose.list(doubted)));
    }
    switch (forecast.eviction()) {
      case Verdict.Later(Instant at) ->
          notes.add("It is to leave %s at %s.".formatted(leavingAt(at), Condition.timestamp(at)));
      case Verdict.Stay stay ->
          notes.add(
              "It should leave %s, but stays: %s.".formatted(Prose.list(stay.on()), stay.why()));
      case Verdict.Move move -> notes.add(move.message());
      case Verdict.Settled _ -> {}
    }
    forecast
        .binding()
        .spec()
        .gracefulEvictionTasks()
        .forEach(task -> Cause.of(task).ifPresent(_ -> notes.add(describe(task))));
    maintenance().ifPresent(notes::add);
    notes.addAll(remembered());
    return notes;
  }

  private Optional<String> maintenance() {
    List<String> placed = Shares.names(forecast.binding().spec().clusters());
    List<String> affected =
        forecast.clusters().stream()
            .filter(
                cluster -> placed.contains(cluster.name()) && Maintenance.of(cluster).isPresent())
            .map(Cluster::name)
            .toList();
    return !affected.isEmpty() && forecast.lending() instanceof Verdict.Stay stay
        ? Optional.of(
            "It stays on %s during maintenance: %s.".formatted(Prose.list(affected), stay.why()))
        : Optional.empty();
  }

  private List<String> remembered() {
    List<String> notes = new ArrayList<>();
    Moves moves = Moves.of(forecast.binding());
    moves.avoided().stream()
        .filter(avoided -> avoided.untilEpochSecond() > forecast.now().getEpochSecond())
        .forEach(
            avoided ->
                notes.add(
                    "%s on %s, which gets no more of it until %s."
                        .formatted(
                            avoided.full() ? "Some replicas found no node" : "It was not healthy",
                            avoided.cluster(),
                            Instant.ofEpochSecond(avoided.untilEpochSecond()))));
    Optional.ofNullable(moves.handover())
        .ifPresent(
            handover ->
                notes.add(
                    "The share of %s shrinks once it is healthy on %s."
                        .formatted(
                            Prose.list(Shares.names(handover.from())), Prose.list(handover.to()))));
    if (!moves.claimsOn().isEmpty()) {
      notes.add(
          "Its volume claims stay on %s, with their data.".formatted(Prose.list(moves.claimsOn())));
    }
    if (moves.loan() != null) {
      notes.add(
          "It has left %s for maintenance, and %s."
              .formatted(
                  Prose.list(moves.loan().lenders()),
                  forecast.homecoming() instanceof Verdict.Stay stay
                      ? "cannot return yet: " + stay.why()
                      : "returns once the taint "
                          + Marks.MAINTENANCE_TAINT
                          + " is lifted and the cluster is Ready"));
    }
    if (!moves.home().isEmpty()) {
      notes.add(
          "It was on %s before. %s"
              .formatted(Prose.list(moves.home().stream().map(Target::name).toList()), failback()));
    }
    return notes;
  }

  private String terms() {
    Terms terms = forecast.terms();
    if (!terms.asksForFailover()) {
      return "Failover is off: it stays on a cluster that fails, unless that gets a NoExecute taint. Give its policy `failover: {cluster: {}}`, or run `slipway fleet failover on`.";
    }
    return terms
        .absence()
        .map(
            borne ->
                "Failover is on: it leaves a cluster that has been not Ready for %s."
                    .formatted(Prose.span(borne)))
        .orElse(
            "Failover is off: a toleration of its policy bears a cluster that is not Ready for ever. Give that tolerationSeconds.");
  }

  private String leavingAt(Instant due) {
    return forecast.binding().spec().clusters().stream()
        .flatMap(target -> forecast.noticeFrom(target.name()).stream())
        .filter(notice -> notice.due().equals(due))
        .map(notice -> notice.cluster() + ", since " + notice.why() + ",")
        .findFirst()
        .orElseThrow();
  }

  private String describe(EvictionTask task) {
    String rest;
    if (Boolean.TRUE.equals(task.suppressDeletion())) {
      rest =
          "That copy stays until suppressDeletion is set to false in the binding's gracefulEvictionTasks.";
    } else if (Cause.deletesFirst(task, forecast.binding().spec())) {
      rest =
          "Its purgeMode is Directly, so the replacement starts only once that copy is gone, or the cluster is unjoined.";
    } else {
      rest = "That copy goes once the cluster is Ready and the replacement is healthy.";
    }
    return "It was moved off %s at %s, since %s. %s"
        .formatted(task.fromCluster(), task.creationTimestamp(), task.message(), rest);
  }

  private String failback() {
    if (forecast.terms().recovery().isEmpty()) {
      return "Failback is off, so it does not return by itself.";
    }
    return switch (forecast.failback()) {
      case Verdict.Later(Instant at) -> "It returns at " + Condition.timestamp(at) + ".";
      case Verdict.Stay stay -> "It cannot return yet: " + stay.why() + ".";
      case Verdict.Move move -> move.message();
      case Verdict.Settled _ -> "It returns once they are Ready and have no taint against it.";
    };
  }
}
