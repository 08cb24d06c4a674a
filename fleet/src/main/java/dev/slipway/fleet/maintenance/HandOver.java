package dev.slipway.fleet.maintenance;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.plan.StepContext;
import dev.slipway.core.text.Prose;
import dev.slipway.fleet.api.cluster.Cluster;
import dev.slipway.fleet.api.common.Taint;
import dev.slipway.fleet.failover.Maintenance;
import dev.slipway.fleet.template.Ref;
import dev.slipway.kube.client.KubeClient;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Has the members of a stage lend their replicas to the others. It may be ended at any moment and
 * run again. A member that is not in the fleet has nothing to hand over.
 *
 * @param shown what the plan said of the stage
 */
record HandOver(Passage passage, Stage stage, List<Fate> shown) {
  /** A hub whose controllers answer takes a taint up at once, or after its election. */
  private static final Duration TAKING_UP = Duration.ofMinutes(2);

  void run(StepContext step) throws InterruptedException {
    Vigil vigil = passage.vigil(step);
    Inquest inquest = new Inquest(passage.way());
    vigil.insist("the hub to take the taint", this::announce);
    Vigil brief =
        new Vigil(passage.hub(), Collections.min(List.of(passage.timeout(), TAKING_UP)), step);
    if (brief.until("the hub to take it up", this::unheard).isEmpty()) {
      vigil.insist("the hub to take the taint", this::begin);
      List<String> open =
          inquest.await(vigil, "the replicas to leave " + Prose.list(members()), this::open);
      if (!open.isEmpty()) {
        giveUp(passage.judge(incomplete(open), inquest), vigil);
      }
    } else {
      giveUp(passage.judge(ignored(), inquest), vigil);
    }
    vigil.insist("the hub to take the record", hub -> close(hub, step));
  }

  private void announce(KubeClient hub) {
    Holdings fleet = Holdings.read(hub);
    for (Cluster cluster : joined(hub)) {
      Optional<Maintenance> phase = Maintenance.of(cluster);
      Docket docket =
          Docket.on(cluster).orElseGet(() -> Docket.opened(ailingOn(cluster.name(), fleet)));
      Ledger.write(
          hub,
          cluster,
          phase.orElse(Maintenance.ANNOUNCED),
          phase.isEmpty() ? docket.tainting() : docket);
    }
  }

  /**
   * A share that the last stage's end has just shrunk is not healthy for a moment, and is no such.
   */
  private List<String> ailingOn(String member, Holdings fleet) {
    Set<Ref> well = workloads(fate -> fate.member().equals(member) && fate.healthy());
    return fleet.on(member).stream()
        .filter(
            binding -> !Holdings.isHealthyOn(member, binding) && !well.contains(Ref.of(binding)))
        .map(binding -> Ref.of(binding).toString())
        .toList();
  }

  private List<String> unheard(KubeClient hub) {
    return joined(hub).stream()
        .filter(cluster -> takenUp(cluster).isEmpty() && !docketOf(cluster).handedOver())
        .map(cluster -> "it has not answered for " + cluster.name())
        .toList();
  }

  private void begin(KubeClient hub) {
    joined(hub)
        .forEach(
            cluster ->
                Ledger.write(
                    hub,
                    cluster,
                    Maintenance.UNDER_WAY,
                    docketOf(cluster).takenUpAt(takenUp(cluster))));
  }

  /** Once an upgrade has begun, finishing it matters more than any workload's move. */
  private List<Errands.Errand> open(Holdings fleet) {
    List<Cluster> joined =
        members().stream().flatMap(member -> fleet.cluster(member).stream()).toList();
    for (Cluster cluster : joined) {
      if (Maintenance.of(cluster).isEmpty()) {
        throw new Failure(lifted(cluster.name()));
      }
    }
    return joined.stream().anyMatch(this::isHalfDone)
        ? List.of()
        : new Errands(fleet).beforeUpgrade(members(), workloads(Fate::isSafe));
  }

  private boolean isHalfDone(Cluster cluster) {
    return docketOf(cluster).handedOver()
        && stage.members().stream()
            .anyMatch(
                member ->
                    member.name().equals(cluster.name())
                        && member.need() == Candidate.Need.THE_REST);
  }

  private void close(KubeClient hub, StepContext step) {
    Holdings fleet = Holdings.read(hub);
    joined(hub)
        .forEach(
            cluster ->
                Ledger.write(hub, cluster, Maintenance.UNDER_WAY, docketOf(cluster).handingOver()));
    for (String member : members()) {
      Set<Ref> movers =
          workloads(fate -> fate.member().equals(member) && fate.kind() == Fate.Kind.MOVES);
      List<String> left =
          fleet.on(member).stream()
              .map(Ref::of)
              .filter(movers::contains)
              .map(Ref::toString)
              .toList();
      if (!left.isEmpty()) {
        step.report(notMoved(member, left));
      }
    }
  }

  /** The members get their replicas back, so that a refusal leaves no trace. */
  private void giveUp(List<Finding> findings, Vigil vigil) throws InterruptedException {
    if (findings.getLast().isError()) {
      vigil.insist(
          "the hub to lift the taint",
          hub -> joined(hub).forEach(cluster -> Ledger.lift(hub, cluster, null)));
      throw new Failure(findings);
    }
    findings.forEach(vigil.step()::report);
  }

  private Finding incomplete(List<String> open) {
    return Finding.error(
            "hand-over-incomplete",
            Prose.list(members()),
            "The upgrade would interrupt workloads that the plan showed as safe.",
            "`slipway fleet why KIND/NAME` tells what ails each. Mend that, or raise spec.upgrade.timeout, and run the same command again.")
        .withEvidence(open);
  }

  private Finding ignored() {
    return Finding.error(
        "hand-over-ignored",
        Prose.list(members()),
        "The hub has not taken up the maintenance taint, so no replicas would move. It probably runs an earlier Slipway.",
        "Give the hub this release first: with `slipway fleet init --image`, or a local one with `slipway up`.");
  }

  private static Finding notMoved(String member, List<String> left) {
    return Finding.warning(
            "replicas-not-moved",
            member,
            "%s found no place elsewhere after all, and stayed for the upgrade."
                .formatted(Prose.count(left.size(), "workload")),
            "The plan judges each workload by itself. Make room on the other members for all of them at once.")
        .withEvidence(left);
  }

  private static Finding lifted(String member) {
    return Finding.error(
        "maintenance-ended",
        member,
        "Someone has lifted the maintenance taint while the replicas were leaving, so the upgrade has not begun.",
        "Run the same command again when it may go ahead.");
  }

  private Set<Ref> workloads(Predicate<Fate> test) {
    return shown.stream().filter(test).map(Fate::workload).collect(Collectors.toSet());
  }

  private List<String> members() {
    return stage.members().stream().filter(Candidate::upgrades).map(Candidate::name).toList();
  }

  private List<Cluster> joined(KubeClient hub) {
    return Holdings.clustersOf(hub).stream()
        .filter(cluster -> members().contains(cluster.name()))
        .toList();
  }

  private static String takenUp(Cluster cluster) {
    return Ledger.taintOf(cluster).map(Taint::timeAdded).orElse("");
  }

  private static Docket docketOf(Cluster cluster) {
    return Docket.on(cluster).orElseGet(() -> Docket.opened(List.of()));
  }
}
