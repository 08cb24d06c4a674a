package dev.slipway.fleet.doctor;

import dev.slipway.core.text.Prose;
import dev.slipway.doctor.graph.Cause;
import dev.slipway.doctor.graph.Notes;
import dev.slipway.doctor.graph.Rule;
import dev.slipway.doctor.view.Cluster;
import dev.slipway.fleet.failover.Absences;
import java.util.Set;

/** Says when failover is held back, since the hub takes a mass outage for its own. */
final class DoubtRule implements Rule {
  @Override
  public void examine(Cluster hub, Notes notes) {
    HubFacts facts = HubFacts.of(hub);
    Set<String> doubted = Absences.doubted(facts.members());
    if (facts.ours() && !doubted.isEmpty()) {
      notes.cause(
          Cause.of(
                  "fleet-in-doubt",
                  HubFacts.CONTROLLERS,
                  "%s vanished at once, which is over half of the fleet. The hub suspects its own network, and moves no workload off them."
                      .formatted(Prose.list(doubted)),
                  "Look at the network where the hub runs. If a member is really gone, say so with `slipway fleet drain NAME`.")
              .warning()
              .passing()
              .always());
    }
  }
}
