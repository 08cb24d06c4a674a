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
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * Has the members of a stage lend their replicas to the others. It may be ended at any moment and
 * run again. A member that is not in the fleet has nothing to hand over.
 *
 * @param accepted the codes of {@code --accept}
 */
public record HandOver(Supplier<KubeClient> hub, Duration timeout, Set<String> accepted) {
  /** A hub whose controllers answer takes a taint up at once, or after its election. */
  private static final Duration TAKING_UP = Duration.ofMinutes(2);

  /**
   * @param shown what the plan said of the stage
   */
  public void run(Stage stage, List<Fate> shown, StepContext step) throws InterruptedException {
    Vigil vigil = new Vigil(hub, timeout, step);
    List<String> members =
        stage.members().stream().filter(Candidate::upgrades).map(Candidate::name).toList();
    vigil.insist("the hub to take the taint", client -> announce(client, members, shown));
    Duration brief = Collections.min(List.of(timeout, TAKING_UP));
    List<String> unheard =
        new Vigil(hub, brief, step)
            .until("the hub to take it up", client -> unheard(client, members));
    if (!unheard.isEmpty()) {
      giveUp(members, ignored(members), vigil);
    }
    vigil.insist("the hub to take the taint", client -> begin(client, members));
    Set<Ref> promised =
        shown.stream().filter(Fate::isSafe).map(Fate::workload).collect(Collectors.toSet());
    List<String> open =
        !unheard.isEmpty()
            ? List.of()
            : vigil.until(
                "the replicas to leave " + Prose.list(members),
                client -> open(client, members, promised));
    if (!open.isEmpty()) {
      giveUp(members, incomplete(members, open), vigil);
    }
    vigil.insist("the hub to take the record", client -> close(client, members, shown, step));
  }

  private static void close(
      KubeClient client, List<String> members, List<Fate> shown, StepContext step) {
    Holdings fleet = Holdings.read(client);
    among(client, members)
        .forEach(
            cluster ->
                Ledger.write(
                    client,
                    cluster,
                    Maintenance.UNDER_WAY,
                    docketOf(cluster).withHandedOver(true)));
    for (String member : members) {
      Set<Ref> movers =
          shown.stream()
              .filter(fate -> fate.member().equals(member) && fate.kind() == Fate.Kind.MOVES)
              .map(Fate::workload)
              .collect(Collectors.toSet());
      List<String> left =
          fleet.on(member).stream()
              .map(Ref::of)
              .filter(movers::contains)
              .map(Ref::toString)
              .toList();
      if (!left.isEmpty()) {
        step.report(
            Finding.warning(
                    "replicas-not-moved",
                    member,
                    "%s found no place elsewhere after all, and stayed for the upgrade."
                        .formatted(Prose.count(left.size(), "workload")),
                    "The plan judges each workload by itself. Make room on the other members for all of them at once.")
                .withEvidence(left));
      }
    }
  }

  /** A member that has had its taint lifted may have its replicas again, so it begins anew. */
  private static void announce(KubeClient client, List<String> members, List<Fate> shown) {
    Holdings fleet = Holdings.read(client);
    for (Cluster cluster : among(client, members)) {
      Optional<Maintenance> phase = Maintenance.of(cluster);
      Docket docket =
          Docket.on(cluster)
              .map(old -> old.withHandedOver(old.handedOver() && phase.isPresent()))
              .orElseGet(() -> Docket.opened(ailingOn(cluster.name(), fleet, shown)));
      Ledger.write(client, cluster, phase.orElse(Maintenance.ANNOUNCED), docket);
    }
  }

  /**
   * A share that the last stage's end has just shrunk is not healthy for a moment, and is no such.
   */
  private static List<String> ailingOn(String member, Holdings fleet, List<Fate> shown) {
    Set<Ref> well =
        shown.stream()
            .filter(fate -> fate.member().equals(member) && fate.healthy())
            .map(Fate::workload)
            .collect(Collectors.toSet());
    return fleet.on(member).stream()
        .filter(
            binding -> !Holdings.isHealthyOn(member, binding) && !well.contains(Ref.of(binding)))
        .map(binding -> Ref.of(binding).toString())
        .toList();
  }

  private static List<String> unheard(KubeClient client, List<String> members) {
    return among(client, members).stream()
        .filter(cluster -> takenUp(cluster).isEmpty() && !docketOf(cluster).handedOver())
        .map(cluster -> "it has not answered for " + cluster.name())
        .toList();
  }

  private static void begin(KubeClient client, List<String> members) {
    among(client, members)
        .forEach(
            cluster ->
                Ledger.write(
                    client,
                    cluster,
                    Maintenance.UNDER_WAY,
                    docketOf(cluster).takenUpAt(takenUp(cluster))));
  }

  /** Once an upgrade may have begun, finishing it matters more than any workload's move. */
  private static List<String> open(KubeClient client, List<String> members, Set<Ref> promised) {
    Holdings fleet = Holdings.read(client);
    List<Cluster> joined =
        members.stream().flatMap(member -> fleet.cluster(member).stream()).toList();
    for (Cluster cluster : joined) {
      if (Maintenance.of(cluster).isEmpty()) {
        throw new Failure(lifted(cluster.name()));
      }
    }
    return joined.stream().allMatch(cluster -> docketOf(cluster).handedOver())
        ? List.of()
        : new Errands(fleet).beforeUpgrade(members, promised);
  }

  /**
   * Members whose upgrade this has not let begin get their replicas back, so that a refusal leaves
   * no trace.
   */
  private void giveUp(List<String> members, Finding finding, Vigil vigil)
      throws InterruptedException {
    Finding judged = finding.asJudgement().unless(accepted);
    if (!judged.isError()) {
      vigil.step().report(judged);
      return;
    }
    vigil.insist(
        "the hub to lift the taint",
        client ->
            among(client, members).stream()
                .filter(cluster -> !docketOf(cluster).handedOver())
                .forEach(cluster -> Ledger.write(client, cluster, null, null)));
    throw new Failure(judged);
  }

  private Finding incomplete(List<String> members, List<String> open) {
    return Finding.error(
            "hand-over-incomplete",
            Prose.list(members),
            "After %s, the upgrade would still interrupt workloads that the plan showed as safe, so it has not begun."
                .formatted(Prose.span(timeout)),
            "`slipway fleet why KIND/NAME` tells what ails each. Mend that, or raise spec.upgrade.timeout, and run the same command again.")
        .withEvidence(open);
  }

  private static Finding ignored(List<String> members) {
    return Finding.error(
        "hand-over-ignored",
        Prose.list(members),
        "The hub has not taken up the maintenance taint, so no replicas would move. It probably runs an earlier Slipway.",
        "Give the hub this release first: with `slipway fleet init --image`, or a local one with `slipway up`.");
  }

  private static Finding lifted(String member) {
    return Finding.error(
        "maintenance-ended",
        member,
        "Someone has lifted the maintenance taint while the replicas were leaving, so the upgrade has not begun.",
        "Run the same command again when it may go ahead.");
  }

  private static String takenUp(Cluster cluster) {
    return Ledger.taintOf(cluster).map(Taint::timeAdded).orElse("");
  }

  private static Docket docketOf(Cluster cluster) {
    return Docket.on(cluster).orElseGet(() -> Docket.opened(List.of()));
  }

  private static List<Cluster> among(KubeClient client, List<String> members) {
    return Holdings.clustersOf(client).stream()
        .filter(cluster -> members.contains(cluster.name()))
        .toList();
  }
}
