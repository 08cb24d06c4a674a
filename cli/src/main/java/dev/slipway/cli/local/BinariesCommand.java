package dev.slipway.cli.local;

import dev.slipway.cli.output.Report;
import dev.slipway.cli.output.ReportingCommand;
import dev.slipway.local.supply.BinarySupply;
import java.io.IOException;
import picocli.CommandLine.Command;

@Command(
    name = "binaries",
    hidden = true,
    description =
        "Print the folder of etcd, the Kubernetes servers and kubectl, fetching them if need be.")
public final class BinariesCommand extends ReportingCommand {
  @Override
  protected void run(Report report) throws IOException, InterruptedException {
    String folder = new BinarySupply(environment(), report::note).obtain().folder().toString();
    report.field("folder", folder);
    report.line(folder);
  }
}
