package dev.slipway.cli.fleet;

import static java.util.Objects.requireNonNull;

import dev.slipway.cli.output.Report;
import dev.slipway.cli.output.ReportingCommand;
import dev.slipway.core.plan.Step;
import dev.slipway.fleet.join.Names;
import dev.slipway.fleet.join.Waits;
import dev.slipway.fleet.register.Unregister;
import dev.slipway.kube.client.KubeClient;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "unregister",
    description =
        "Take a pull member out of the fleet, and its agent off it. Its workloads keep running.")
final class UnregisterCommand extends ReportingCommand {
  @Parameters(paramLabel = "NAME", description = "The member.")
  String name = "";

  @Option(
      names = "--cluster-kubeconfig",
      required = true,
      paramLabel = "FILE",
      description = "An administrator's kubeconfig for the cluster.")
  @Nullable Path kubeconfig;

  @Option(
      names = "--cluster-context",
      paramLabel = "NAME",
      description = "The cluster's context in that file. Default: its current one.")
  String context = "";

  @Option(names = "--delete-workloads", description = "Delete what the hub put on the member.")
  boolean deleteWorkloads;

  @Option(
      names = "--agent-only",
      description = "Leave the hub alone, as when it is gone or not yours.")
  boolean agentOnly;

  @Mixin HubOptions hubOptions = new HubOptions();

  @Override
  protected void run(Report report) throws InterruptedException {
    if (agentOnly && deleteWorkloads) {
      throw wrongUsage("Option '--delete-workloads' needs the hub, so it excludes '--agent-only'");
    }
    Names.check(name);
    report.field("cluster", name);
    try (KubeClient member = MemberCommands.connect(requireNonNull(kubeconfig), context)) {
      Unregister unregister = new Unregister(member, name);
      if (agentOnly) {
        if (MemberCommands.run(report, unregister.agentOnly())) {
          report.line(
              "The cluster has no agent now. A hub lists it until `slipway fleet unjoin "
                  + name
                  + "`.");
        }
        return;
      }
      try (KubeClient hub = hubOptions.connect(environment())) {
        Waits.requireControllers(hub);
        if (MemberCommands.run(
            report, unregister.from(hub, deleteWorkloads).toArray(Step[]::new))) {
          report.line(
              name
                  + " is out of the fleet."
                  + (deleteWorkloads ? "" : " Its workloads were left as they are."));
        }
      }
    }
  }
}
