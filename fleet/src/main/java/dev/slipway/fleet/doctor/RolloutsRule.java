package dev.slipway.fleet.doctor;

import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.graph.Cause;
import dev.slipway.doctor.graph.Notes;
import dev.slipway.doctor.graph.Rule;
import dev.slipway.doctor.view.Cluster;
import dev.slipway.fleet.api.work.Binding;
import dev.slipway.fleet.rollout.RolloutReport;
import java.util.Set;

/** Rollouts that have stopped. Why a copy is unhealthy is for {@link CopiesRule} to find. */
final class RolloutsRule implements Rule {
  @Override
  public void examine(Cluster hub, Notes notes) {
    for (Binding binding : HubFacts.bindings(hub)) {
      Ref template = HubFacts.template(binding);
      RolloutReport.of(binding, HubFacts.of(hub).members())
          .flatMap(report -> report.finding(dev.slipway.fleet.template.Ref.of(binding)))
          .ifPresent(
              finding ->
                  notes.cause(
                      new Cause(
                          finding,
                          template,
                          finding.message(),
                          Set.of(),
                          Cause.Standing.ALWAYS,
                          true)));
    }
  }
}
