package dev.slipway.cli.local;

import dev.slipway.cli.output.Report;
import dev.slipway.cli.output.ReportingCommand;
import dev.slipway.localfleet.LocalFleet;
import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "down", description = "Stop the local fleet.")
public final class DownCommand extends ReportingCommand {
  @Option(names = "--purge", description = "Also delete its data and its CAs.")
  boolean purge;

  @Override
  protected void run(Report report) throws IOException, InterruptedException {
    List<String> stopped = new LocalFleet(environment()).down(purge);
    report.field("stopped", stopped);
    report.field("purged", purge);
    report.line(stopped.isEmpty() ? "No local fleet was running." : "The local fleet is stopped.");
    if (purge) {
      report.line("None of its data is left.");
    } else if (!stopped.isEmpty()) {
      report.line("Its data is kept; `slipway up` resumes it.");
    }
  }
}
