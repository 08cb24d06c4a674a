package dev.slipway.fleet.maintenance;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.plan.StepContext;
import dev.slipway.core.text.Prose;
import dev.slipway.fleet.api.FleetResources;
import dev.slipway.fleet.api.cluster.Cluster;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.object.Condition;
import dev.slipway.kube.object.Key;
import java.util.List;
import java.util.Optional;

/**
 * Has an upgraded member prove itself to the hub, and get its replicas back. It may be ended at any
 * moment and run again.
 */
record HandBack(Passage passage, Candidate member) {
  void run(StepContext step) throws InterruptedException {
    Vigil vigil = passage.vigil(step);
    String name = member.name();
    List<String> doubts =
        vigil.until(
            "the hub to find %s Ready with %s".formatted(name, member.release()), this::doubts);
    if (!doubts.isEmpty()) {
      throw new Failure(unproved(doubts));
    }
    // What has stayed may need what has left, so its health is asked for only after the return.
    vigil.insist(
        "the hub to lift the taint",
        hub ->
            find(hub)
                .ifPresent(
                    cluster ->
                        Ledger.lift(
                            hub, cluster, Docket.on(cluster).map(Docket::lifted).orElse(null))));
    Inquest inquest = new Inquest(passage.way());
    List<String> open = inquest.await(vigil, "the workloads to be healthy on " + name, this::open);
    if (!open.isEmpty()) {
      List<Finding> findings = passage.judge(incomplete(open), inquest);
      if (findings.getLast().isError()) {
        throw new Failure(findings);
      }
      findings.forEach(step::report);
    }
    vigil.insist("the hub to take the record", hub -> close(hub, step));
  }

  private List<String> doubts(KubeClient hub) {
    Cluster cluster = find(hub).filter(found -> Docket.on(found).isPresent()).orElse(null);
    if (cluster == null) {
      return List.of();
    }
    if (!cluster.ready()) {
      return List.of(
          Condition.find(cluster.status().conditions(), "Ready")
              .map(Condition::message)
              .orElse("it has no status"));
    }
    return member.isRunBy(cluster)
        ? List.of()
        : List.of("it last reported " + cluster.status().kubernetesVersion());
  }

  private List<Errands.Errand> open(Holdings fleet) {
    return fleet
        .cluster(member.name())
        .flatMap(Docket::on)
        .map(docket -> new Errands(fleet).beforeNextStage(member.name(), docket))
        .orElse(List.of());
  }

  private void close(KubeClient hub, StepContext step) {
    List<String> kept = new Errands(Holdings.read(hub)).keptFrom(member.name());
    find(hub).ifPresent(cluster -> Ledger.lift(hub, cluster, null));
    if (!kept.isEmpty()) {
      step.report(
          Finding.warning(
                  "replicas-not-back",
                  member.name(),
                  "The replicas of %s have not returned."
                      .formatted(Prose.count(kept.size(), "workload")),
                  "They return by themselves once the cause is gone, such as after `slipway fleet uncordon %s`."
                      .formatted(member.name()))
              .withEvidence(kept));
    }
  }

  private Finding unproved(List<String> doubts) {
    return Finding.error(
            "member-not-proved",
            member.name(),
            "After %s, the hub does not find the cluster Ready with Kubernetes %s. Its replicas stay with the others."
                .formatted(Prose.span(passage.timeout()), member.release()),
            "Run `slipway doctor` with the hub's kubeconfig, then the same command again.")
        .withEvidence(doubts);
  }

  private Finding incomplete(List<String> open) {
    return Finding.error(
            "hand-back-incomplete",
            member.name(),
            "Workloads that were healthy there before the upgrade are not now. The others keep running the replicas that they took.",
            "`slipway fleet why KIND/NAME` tells what ails each. Mend that, and run the same command again.")
        .withEvidence(open);
  }

  private Optional<Cluster> find(KubeClient hub) {
    return hub.get(FleetResources.MEMBERS, Key.of(member.name()))
        .filter(object -> !object.terminating())
        .map(Cluster::of);
  }
}
