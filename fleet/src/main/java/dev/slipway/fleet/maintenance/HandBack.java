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
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Has an upgraded member prove itself to the hub, and get its replicas back. It may be ended at any
 * moment and run again.
 *
 * @param accepted the codes of {@code --accept}
 */
public record HandBack(Supplier<KubeClient> hub, Duration timeout, Set<String> accepted) {
  public void run(Candidate member, StepContext step) throws InterruptedException {
    Vigil vigil = new Vigil(hub, timeout, step);
    String name = member.name();
    List<String> doubts =
        vigil.until(
            "the hub to find %s Ready with %s".formatted(name, member.release()),
            client -> doubts(client, member));
    if (!doubts.isEmpty()) {
      throw new Failure(unproved(member, doubts));
    }
    // What has stayed may need what has left, so its health is asked for only after the return.
    vigil.insist(
        "the hub to lift the taint",
        client ->
            find(client, name)
                .ifPresent(
                    cluster ->
                        Ledger.write(client, cluster, null, Docket.on(cluster).orElse(null))));
    List<String> open =
        vigil.until("the workloads to be healthy on " + name, client -> open(client, name));
    if (!open.isEmpty()) {
      Finding judged = incomplete(name, open).asJudgement().unless(accepted);
      if (judged.isError()) {
        throw new Failure(judged);
      }
      step.report(judged);
    }
    vigil.insist("the hub to take the record", client -> close(client, name, open.isEmpty(), step));
  }

  private static List<String> doubts(KubeClient client, Candidate member) {
    Cluster cluster =
        find(client, member.name()).filter(found -> Docket.on(found).isPresent()).orElse(null);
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

  private static List<String> open(KubeClient client, String name) {
    Holdings fleet = Holdings.read(client);
    return fleet
        .cluster(name)
        .flatMap(Docket::on)
        .map(
            docket ->
                fleet.isReady(name)
                    ? new Errands(fleet).beforeNextStage(name, docket)
                    : List.of("the cluster is not Ready"))
        .orElse(List.of());
  }

  private static void close(KubeClient client, String name, boolean tell, StepContext step) {
    List<String> kept = tell ? new Errands(Holdings.read(client)).keptFrom(name) : List.of();
    find(client, name).ifPresent(cluster -> Ledger.write(client, cluster, null, null));
    if (!kept.isEmpty()) {
      step.report(
          Finding.warning(
                  "replicas-not-back",
                  name,
                  "The replicas of %s have not returned."
                      .formatted(Prose.count(kept.size(), "workload")),
                  "They return by themselves once the cause is gone, such as after `slipway fleet uncordon %s`."
                      .formatted(name))
              .withEvidence(kept));
    }
  }

  private Finding unproved(Candidate member, List<String> doubts) {
    return Finding.error(
            "member-not-proved",
            member.name(),
            "After %s, the hub does not find the cluster Ready with Kubernetes %s. Its replicas stay with the others."
                .formatted(Prose.span(timeout), member.release()),
            "Run `slipway doctor` with the hub's kubeconfig, then the same command again.")
        .withEvidence(doubts);
  }

  private Finding incomplete(String name, List<String> open) {
    return Finding.error(
            "hand-back-incomplete",
            name,
            "After %s, workloads that were healthy there before the upgrade are not. The others keep running the replicas that they took."
                .formatted(Prose.span(timeout)),
            "`slipway fleet why KIND/NAME` tells what ails each. Mend that, and run the same command again.")
        .withEvidence(open);
  }

  private static Optional<Cluster> find(KubeClient client, String name) {
    return client
        .get(FleetResources.MEMBERS, Key.of(name))
        .filter(object -> !object.terminating())
        .map(Cluster::of);
  }
}
