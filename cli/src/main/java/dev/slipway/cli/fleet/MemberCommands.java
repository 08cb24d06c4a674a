package dev.slipway.cli.fleet;

import dev.slipway.cli.output.Report;
import dev.slipway.core.plan.Diagnoser;
import dev.slipway.core.plan.Plan;
import dev.slipway.core.plan.Step;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.config.Kubeconfig;
import java.nio.file.Path;
import java.util.List;

/** What joining and unjoining share. */
final class MemberCommands {
  private MemberCommands() {}

  /** A client for the caller to close; an empty context means the current one. */
  static KubeClient connect(Path kubeconfig, String context) {
    Kubeconfig config = Kubeconfig.read(kubeconfig);
    return new KubeClient(context.isEmpty() ? config.endpoint() : config.endpoint(context));
  }

  /**
   * Runs the steps with their progress shown, reports their findings, and tells if all ended well.
   */
  static boolean run(Report report, Step... steps) throws InterruptedException {
    var outcome = Plan.of(List.of(steps)).run(report.progress(), Diagnoser.NONE);
    outcome.findings().forEach(report::add);
    return outcome.succeeded();
  }
}
