package dev.slipway.fleet.agent;

import dev.slipway.core.finding.Finding;
import dev.slipway.core.pki.Identity;
import dev.slipway.doctor.way.Settings;
import dev.slipway.doctor.way.Walk;
import dev.slipway.doctor.way.Way;
import dev.slipway.fleet.member.AgentState;
import dev.slipway.fleet.member.Agents;
import dev.slipway.kube.client.ApiException;
import dev.slipway.kube.client.Credentials;
import java.time.Instant;
import java.util.Optional;

/** Why the hub does not take an agent's beats, as seen from where the agent runs. */
final class Trouble {
  private static final String ADDRESS =
      "the agent's address for the hub (`--hub-address` of `slipway fleet register`)";

  private Trouble() {}

  /** Whether the hub has answered that it has no such member. */
  static boolean isDismissal(ApiException miss) {
    return miss.status() == 403 || miss.notFound();
  }

  static AgentState.Problem explain(
      ApiException miss, AgentSecret.Route route, Identity identity, Way way) {
    String renewal = Agents.renewal(route.cluster());
    Instant expires = identity.certificate().getNotAfter().toInstant();
    if (way.clock().instant().isAfter(expires)) {
      return new AgentState.Problem(
          "agent-certificate-expired",
          "The agent's certificate expired at " + expires + ", before it could be renewed.",
          renewal);
    }
    if (isDismissal(miss) || miss.status() == 401) {
      return new AgentState.Problem(
          "agent-dismissed",
          "The hub at %s does not know this agent as %s: the cluster was unjoined, or its name has gone to another key."
              .formatted(route.server(), route.cluster()),
          renewal
              + " Or remove the agent with `slipway fleet unregister "
              + route.cluster()
              + " --cluster-kubeconfig FILE --agent-only`.");
    }
    Walk walk = way.walk(route.as(Credentials.certificate(identity)));
    Optional<Finding> step =
        walk
            .causes(new Settings(ADDRESS, "the CA that it registered with", renewal, false))
            .stream()
            .map(cause -> cause.finding())
            .filter(Finding::isError)
            .findFirst();
    return new AgentState.Problem(
        "agent-cannot-reach-hub",
        "From where it runs, the agent cannot use the hub. "
            + step.map(Finding::message).orElse("It " + miss.getMessage() + "."),
        step.map(it -> it.fix() + " ").orElse("")
            + "If the address is wrong, run `slipway fleet register` again with --hub-address and one that works from there; otherwise the agent keeps trying.");
  }
}
