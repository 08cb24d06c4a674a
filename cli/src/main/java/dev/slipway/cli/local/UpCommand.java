package dev.slipway.cli.local;

import dev.slipway.cli.output.Report;
import dev.slipway.cli.output.ReportingCommand;
import dev.slipway.localfleet.FleetStatus;
import dev.slipway.localfleet.LocalFleet;
import dev.slipway.localfleet.UpRequest;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "up",
    description =
        "Start or resume a hub and its members on this machine, and wait until all is Ready.")
public final class UpCommand extends ReportingCommand {
  /** Each takes about half a gigabyte, so more is surely a slip of the finger. */
  private static final int MOST_MEMBERS = 50;

  @Option(
      names = "--members",
      paramLabel = "N",
      description =
          "How many local members: at first 3, or none with --join or --pull; later, as many as before.")
  @Nullable Integer members;

  @Option(
      names = "--pull",
      paramLabel = "N",
      description = "How many more local members, which have an agent that calls the hub.")
  @Nullable Integer pull;

  @Option(names = "--bare", description = "Make local members API servers only, with no nodes.")
  boolean bare;

  @Option(
      names = "--join",
      paramLabel = "CONTEXT",
      description = "Also join this context of your kubeconfig. May be repeated.")
  List<String> contexts = new ArrayList<>();

  @Override
  protected void run(Report report) throws IOException, InterruptedException {
    UpRequest request =
        new UpRequest(count("--members", members), bare, contexts, count("--pull", pull));
    LocalFleet fleet = new LocalFleet(environment());
    fleet.up(request, report::note, report.progress()).forEach(report::add);

    FleetStatus status = fleet.status();
    report.line("The fleet is Ready.");
    StatusCommand.describe(status, report);
    report.line("");
    report.line("Try:");
    report.line("  slipway kubectl get clusters");
    report.line("  slipway kubectl apply -f FILE     a workload and its PropagationPolicy");
    report.line("  slipway kubeconfig hub            for your own tools");
    report.line("  slipway down                      stops it all, and keeps its data");
  }

  private OptionalInt count(String option, @Nullable Integer given) {
    if (given != null && (given < 0 || given > MOST_MEMBERS)) {
      throw wrongUsage(option + " takes a number from 0 to " + MOST_MEMBERS);
    }
    return given == null ? OptionalInt.empty() : OptionalInt.of(given);
  }
}
