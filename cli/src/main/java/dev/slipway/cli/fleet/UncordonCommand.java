package dev.slipway.cli.fleet;

import dev.slipway.cli.output.Report;
import dev.slipway.fleet.taint.Taints;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "uncordon",
    description = "Let a member take workloads again after a cordon, a drain or maintenance.")
final class UncordonCommand extends TaintingCommand {
  @Parameters(paramLabel = "NAME", description = "The member.")
  String name = "";

  @Override
  protected void run(Report report) {
    change(report, name, Taints::uncordon, "is no longer cordoned", "was not cordoned");
  }
}
