package dev.slipway.cli.fleet;

import dev.slipway.cli.output.Report;
import dev.slipway.cli.output.ReportingCommand;
import dev.slipway.core.plan.Step;
import dev.slipway.fleet.join.Names;
import dev.slipway.fleet.join.Unjoin;
import dev.slipway.fleet.join.Waits;
import dev.slipway.kube.client.KubeClient;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "unjoin",
    description = "Take a member out of the fleet. Its workloads keep running.")
final class UnjoinCommand extends ReportingCommand {
  @Parameters(paramLabel = "NAME", description = "The member.")
  String name = "";

  @Option(
      names = "--cluster-kubeconfig",
      paramLabel = "FILE",
      description = "Remove the hub's credential as this user. Default: it removes itself.")
  @Nullable Path kubeconfig;

  @Option(
      names = "--cluster-context",
      paramLabel = "NAME",
      description = "The cluster's context in that file. Default: its current one.")
  String context = "";

  @Option(names = "--delete-workloads", description = "Delete what the hub put on the member.")
  boolean deleteWorkloads;

  @Mixin HubOptions hubOptions = new HubOptions();

  @Override
  protected void run(Report report) throws InterruptedException {
    if (kubeconfig == null && !context.isEmpty()) {
      throw wrongUsage("Option '--cluster-context' needs '--cluster-kubeconfig'");
    }
    Names.check(name);
    Optional<KubeClient> member =
        Optional.ofNullable(kubeconfig).map(file -> MemberCommands.connect(file, context));
    try (KubeClient hub = hubOptions.connect(environment())) {
      // Asked first: a Cluster that goes after this command has ended takes the credential along.
      Waits.requireControllers(hub);
      Unjoin.Departure departure = new Unjoin(hub, member).begin(name, deleteWorkloads);
      Step leave =
          Step.of(
              "leave",
              name,
              "Remove the Cluster",
              step -> step.await(Waits.untilGone(hub, departure)));
      Step revoke =
          Step.of(
              "revoke",
              name,
              "Remove the hub's credential",
              step -> departure.finish().forEach(step::report));
      report.field("cluster", name);
      report.field("wasMember", departure.wasMember());
      report.field("left", departure.leftBehind());
      departure.strandedWorkloads().ifPresent(report::add);
      if (MemberCommands.run(report, leave, revoke.after(leave.id()))) {
        report.line(outcome(departure));
      }
    } finally {
      member.ifPresent(KubeClient::close);
    }
  }

  private String outcome(Unjoin.Departure departure) {
    if (!departure.wasMember()) {
      return name + " is not a member.";
    }
    return name
        + " has left the fleet."
        + (deleteWorkloads ? "" : " Its workloads were left as they are.");
  }
}
