package dev.slipway.components.network;

import dev.slipway.components.chart.ChartInstall;
import dev.slipway.components.engine.Choices;
import dev.slipway.components.engine.Engine;
import dev.slipway.components.engine.Outcome;
import dev.slipway.components.engine.Proposal;
import dev.slipway.components.engine.Workshop;
import dev.slipway.components.stack.Stack;
import dev.slipway.core.download.Downloader;
import dev.slipway.core.finding.Failure;
import dev.slipway.core.plan.Progress;
import dev.slipway.core.plan.Step;
import dev.slipway.core.plan.StepContext;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.helm.Revision;
import java.util.List;
import java.util.Set;

/** Installs a network plugin's chart, as one step of a cluster's build. */
public final class NetworkInstaller {
  private NetworkInstaller() {}

  /**
   * A change is awaited, and rolled back if it fails. A first install is not, since the nodes for
   * its pods may still be joining: the build's own waits prove it.
   */
  public static void install(
      ChartInstall chart, KubeClient client, Downloader downloader, StepContext step)
      throws InterruptedException {
    Stack stack = chart.stack();
    try (Workshop workshop =
            new Workshop(chart.helm().obtain(downloader, step::status), downloader);
        var _ =
            Engine.lock(client, "slipway apply", holder -> step.status("Waiting for " + holder))) {
      boolean first = Revision.latest(client, chart.release()).isEmpty();
      Engine engine = new Engine(client, workshop);
      Proposal proposal =
          engine.propose(stack, new Choices(Set.of(), false, false, true, Set.of()), List.of());
      Progress progress =
          new Progress() {
            @Override
            public void status(Step inner, String text) {
              step.status(text);
            }
          };
      Outcome outcome = engine.apply(first ? proposal.withoutWaiting() : proposal, progress);
      if (!outcome.succeeded()) {
        throw new Failure(outcome.findings());
      }
    }
  }
}
