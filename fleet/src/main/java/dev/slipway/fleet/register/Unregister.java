package dev.slipway.fleet.register;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.pki.Pem;
import dev.slipway.core.plan.Step;
import dev.slipway.fleet.admit.ClusterInfo;
import dev.slipway.fleet.agent.AgentSecret;
import dev.slipway.fleet.api.FleetResources;
import dev.slipway.fleet.api.Marks;
import dev.slipway.fleet.api.cluster.Cluster;
import dev.slipway.fleet.join.Side;
import dev.slipway.fleet.join.Unjoin;
import dev.slipway.fleet.join.Waits;
import dev.slipway.kube.client.ApiException;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.object.Key;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/**
 * Takes a pull member out of the fleet. The agent goes last, since it may have workloads to delete.
 */
public record Unregister(KubeClient member, String name) {
  /**
   * The steps, once it is plain that hub, name and cluster belong together. Throws a {@link
   * Failure}.
   */
  public List<Step> from(KubeClient hub, boolean deleteWorkloads) {
    Step remove = agentOnly();
    Optional<Cluster> cluster = hub.get(FleetResources.MEMBERS, Key.of(name)).map(Cluster::of);
    if (cluster.filter(it -> !it.pulls()).isPresent()) {
      throw new Failure(
          Finding.error(
              "member-not-pull",
              name,
              name + " is a member in Push mode, and has no agent.",
              "Run `slipway fleet unjoin " + name + "`."));
    }
    if (cluster.isEmpty() && route().filter(it -> !isOf(hub, it)).isPresent()) {
      throw new Failure(
          Finding.error(
              "agent-of-other-hub",
              name,
              "This hub has no member " + name + ", and the cluster's agent calls another hub.",
              "Name that hub with --kubeconfig, or add --agent-only."));
    }
    Step leave =
        Step.of(
            "leave",
            name,
            "Remove the Cluster",
            step -> {
              Unjoin.Departure departure =
                  new Unjoin(hub, Optional.of(member)).begin(name, deleteWorkloads);
              step.await(Waits.untilGone(hub, departure));
              if (deleteWorkloads && cluster.filter(Cluster::ready).isEmpty()) {
                step.report(
                    Finding.warning(
                        "member-workloads-left",
                        name,
                        "It was no Ready member, so its workloads were not deleted.",
                        "On the cluster, they have the label " + Marks.MANAGED + "=true."));
              }
            });
    return List.of(leave, remove.after(leave.id()));
  }

  /**
   * The step that needs no hub. Throws a {@link Failure} if the agent there is another member's.
   */
  public Step agentOnly() {
    route()
        .filter(it -> !it.cluster().equals(name))
        .ifPresent(
            other -> {
              throw new Failure(
                  Finding.error(
                      "member-mismatch",
                      name,
                      "The kubeconfig leads to the member "
                          + other.cluster()
                          + ", not to "
                          + name
                          + ".",
                      "Correct the name or the kubeconfig."));
            });
    return Step.of("agent", name, "Remove the agent", _ -> new AgentInstall(member).remove());
  }

  private Optional<AgentSecret.Route> route() {
    try {
      return AgentSecret.read(member).map(AgentSecret::route);
    } catch (ApiException e) {
      throw new Failure(
          Side.MEMBER
              .explain(member, e)
              .adding(
                  List.of(
                      "A member that is gone for good leaves by `slipway fleet unjoin "
                          + name
                          + "`.")),
          e);
    }
  }

  private static boolean isOf(KubeClient hub, AgentSecret.Route route) {
    return ClusterInfo.read(hub)
        .filter(
            info ->
                !Collections.disjoint(
                    Pem.certificates(info.authorityPem()), Pem.certificates(route.authorityPem())))
        .isPresent();
  }
}
