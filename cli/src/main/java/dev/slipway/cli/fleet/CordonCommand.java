package dev.slipway.cli.fleet;

import dev.slipway.cli.output.Report;
import dev.slipway.fleet.taint.Taints;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "cordon", description = "Keep new workloads off a member. What runs there stays.")
final class CordonCommand extends TaintingCommand {
  @Parameters(paramLabel = "NAME", description = "The member.")
  String name = "";

  @Override
  protected void run(Report report) {
    change(report, name, Taints::cordon, "is cordoned", "was cordoned already");
  }
}
