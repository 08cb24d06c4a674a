package dev.slipway.cli.local;

import dev.slipway.cli.output.Report;
import dev.slipway.cli.output.ReportingCommand;
import dev.slipway.core.finding.Finding;
import dev.slipway.localfleet.FleetStatus;
import dev.slipway.localfleet.LocalFleet;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Command;

@Command(name = "status", description = "Show which processes of the local fleet run.")
public final class StatusCommand extends ReportingCommand {
  @Override
  protected void run(Report report) throws IOException {
    FleetStatus status = new LocalFleet(environment()).status();
    describe(status, report);
    if (status.processes().isEmpty()) {
      report.line(
          status.planes().isEmpty()
              ? "There is no local fleet; `slipway up` starts one."
              : "\nThe local fleet is down; `slipway up` resumes it.");
      return;
    }
    report.line("");
    report.table(
        List.of("PROCESS", "PID"),
        Stream.concat(
                status.processes().stream().map(it -> List.of(it.name(), Long.toString(it.pid()))),
                status.stopped().stream().map(name -> List.of(name, "not running")))
            .toList());
    for (String name : status.stopped()) {
      report.add(
          Finding.warning(
              "process-down", name, "This process is not running.", "Start it with `slipway up`."));
    }
  }

  /** What {@code up} and {@code status} both say. */
  static void describe(FleetStatus status, Report report) {
    report.field("controlPlanes", status.planes());
    report.field("simulatedNodes", status.simulated());
    report.field("processes", status.processes());
    report.field("stopped", status.stopped());
    if (!status.planes().isEmpty()) {
      report.table(
          List.of("NAME", "SERVER"),
          status.planes().stream().map(plane -> List.of(plane.name(), plane.server())).toList());
    }
    if (status.simulated()) {
      report.line(
          "The members' nodes are simulated: pods are scheduled and turn Ready, but no container runs.");
    }
  }
}
