package dev.slipway.aws.site;

import dev.slipway.aws.addons.PlannedNodes;
import dev.slipway.aws.spec.AwsCluster;
import dev.slipway.components.chart.HelmSupply;
import dev.slipway.components.engine.Choices;
import dev.slipway.components.engine.Engine;
import dev.slipway.components.engine.Outcome;
import dev.slipway.components.engine.Proposal;
import dev.slipway.components.engine.Workshop;
import dev.slipway.components.stack.Stack;
import dev.slipway.core.download.Downloader;
import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.plan.Progress;
import dev.slipway.core.plan.Step;
import dev.slipway.core.plan.StepContext;
import dev.slipway.kube.client.KubeClient;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Plans and installs stacks of add-ons. Helm is looked for only once there is a chart to render.
 */
final class Stacks implements AutoCloseable {
  private final Map<String, String> environment;
  private final Set<String> accepted;
  private @Nullable Workshop workshop;

  Stacks(Map<String, String> environment, Set<String> accepted) {
    this.environment = environment;
    this.accepted = accepted;
  }

  /** Fetches and renders the charts for a cluster that cannot be asked. */
  List<Finding> rehearse(Stack stack, AwsCluster cluster) throws InterruptedException {
    return stack.components().isEmpty()
        ? List.of()
        : Engine.rehearse(
            stack,
            cluster.settings().kubernetes().version(),
            PlannedNodes.of(cluster),
            choices(false),
            List.of(),
            workshop());
  }

  /** Empty where there is nothing to install or remove. Nodes may still be to come. */
  Optional<Proposal> propose(KubeClient api, Stack stack) throws InterruptedException {
    return isIdle(api, stack)
        ? Optional.empty()
        : Optional.of(new Engine(api, workshop()).propose(stack, choices(true), List.of()));
  }

  /**
   * Brings the cluster to the stack.
   *
   * @param awaited whether its pods can turn healthy yet
   */
  void install(KubeClient api, Stack stack, boolean awaited, StepContext step)
      throws InterruptedException {
    if (isIdle(api, stack)) {
      return;
    }
    try (var _ =
        Engine.lock(api, "slipway apply", holder -> step.status("Waiting for " + holder))) {
      Engine engine = new Engine(api, workshop());
      Proposal proposal = engine.propose(stack, choices(true), List.of());
      Progress progress =
          new Progress() {
            @Override
            public void status(Step inner, String text) {
              step.status(inner.subject() + ": " + text);
            }
          };
      Outcome outcome = engine.apply(awaited ? proposal : proposal.withoutWaiting(), progress);
      if (!outcome.succeeded()) {
        throw new Failure(outcome.findings());
      }
    }
  }

  private static boolean isIdle(KubeClient api, Stack stack) {
    return stack.components().isEmpty() && !Engine.hasReleases(api, stack.owner());
  }

  private Choices choices(boolean nodesMayChange) {
    return new Choices(Set.of(), false, false, nodesMayChange, accepted);
  }

  private synchronized Workshop workshop() throws InterruptedException {
    if (workshop == null) {
      Downloader downloader = new Downloader(environment);
      workshop = new Workshop(HelmSupply.obtain(environment, downloader, _ -> {}), downloader);
    }
    return workshop;
  }

  @Override
  public synchronized void close() {
    if (workshop != null) {
      workshop.close();
    }
  }
}
