package dev.slipway.cli.fleet;

import dev.slipway.cli.output.Report;
import dev.slipway.cli.output.ReportingCommand;
import dev.slipway.core.plan.Step;
import dev.slipway.fleet.join.Join;
import dev.slipway.fleet.join.Names;
import dev.slipway.fleet.join.Retreat;
import dev.slipway.fleet.join.Waits;
import dev.slipway.kube.client.KubeClient;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "join",
    description = "Make a cluster a member, and wait until it is Ready. Safe to run again.")
final class JoinCommand extends ReportingCommand {
  @Parameters(paramLabel = "NAME", description = "The cluster's name in the fleet.")
  String name = "";

  @Mixin ClusterDescription cluster = new ClusterDescription();

  @Mixin HubOptions hubOptions = new HubOptions();

  @Override
  protected void run(Report report) throws InterruptedException {
    Names.check(name);
    Join.Request request = cluster.named(name);
    try (KubeClient member = cluster.connect();
        KubeClient hub = hubOptions.connect(environment())) {
      Retreat retreat = new Retreat(hub, name);
      Step join =
          Step.of(
              "join",
              name,
              "Give the hub a credential and store the Cluster",
              step -> {
                retreat.remember();
                new Join(hub, member).run(request).forEach(step::report);
              });
      Step ready =
          Step.of(
              "ready",
              name,
              "Become Ready",
              step -> retreat.unless(Waits.untilReady(hub, name), step));
      report.field("cluster", name);
      if (MemberCommands.run(report, join, ready.after(join.id()))) {
        report.line(name + " is Ready.");
      }
    }
  }
}
