package dev.slipway.fleet.doctor;

import dev.slipway.doctor.evidence.Evidence;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.graph.Cause;
import dev.slipway.doctor.graph.Notes;
import dev.slipway.doctor.graph.Rule;
import dev.slipway.doctor.view.Cluster;
import dev.slipway.fleet.member.AgentState;
import dev.slipway.fleet.member.Agents;
import dev.slipway.kube.client.ApiException;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.object.Condition;
import dev.slipway.kube.object.Resource;
import java.time.Duration;

/**
 * For a pull member: what its agent says keeps it from the hub. The general rules see to its pod.
 */
final class AgentRule implements Rule {
  private static final String EXHIBIT = "agent";
  private static final Duration SILENT = AgentState.REPEATED.multipliedBy(4);

  static Evidence addTo(Evidence evidence, KubeClient member) {
    try {
      return AgentState.read(member)
          .map(state -> evidence.withExhibit(EXHIBIT, state))
          .orElse(evidence);
    } catch (ApiException _) {
      // A user who may not read it is not asking about the agent.
      return evidence;
    }
  }

  @Override
  public void examine(Cluster member, Notes notes) {
    Ref agent = Ref.of(Resource.DEPLOYMENTS, Agents.HOME.namespace(), Agents.HOME.name());
    AgentState state = member.exhibit(EXHIBIT, AgentState.class).orElse(null);
    if (state == null) {
      return;
    }
    AgentState.Problem problem = state.problem();
    if (state.at() != null && member.since(state.at()).compareTo(SILENT) > 0) {
      notes.cause(
          Cause.of(
                  "agent-not-running",
                  agent,
                  "The agent (%s) has said nothing since %s. It has stopped, is frozen, or cannot reach its own cluster."
                      .formatted(state.holder(), Condition.timestamp(state.at())),
                  "Mend its pod, or start `slipway fleet agent` again if you run it yourself.")
              .always());
    } else if (problem != null) {
      notes.cause(Cause.of(problem.code(), agent, problem.message(), problem.fix()).always());
    }
  }
}
