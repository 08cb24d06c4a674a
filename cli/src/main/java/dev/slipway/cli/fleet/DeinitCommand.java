package dev.slipway.cli.fleet;

import dev.slipway.cli.output.Report;
import dev.slipway.cli.output.ReportingCommand;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.plan.Step;
import dev.slipway.hosting.host.Change;
import dev.slipway.hosting.host.Host;
import dev.slipway.hosting.host.Turn;
import dev.slipway.hosting.install.Removal;
import dev.slipway.hosting.reach.Access;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "deinit",
    description = "Take a hub off its cluster. The members' workloads keep running.")
final class DeinitCommand extends ReportingCommand {
  @Mixin HostOptions hostOptions = new HostOptions();

  @Option(names = "--delete-data", description = "Also delete its data and its CAs.")
  boolean deleteData;

  @Option(
      names = {"-y", "--yes"},
      description = "Do not ask before changing anything.")
  boolean yes;

  @Override
  protected void run(Report report) throws IOException, InterruptedException {
    Access access = hostOptions.connect(environment());
    Host host = access.host();
    try (var _ = host.client()) {
      Optional<Step> namespace = Removal.ofNamespace(host).filter(_ -> deleteData);
      List<Change> changes = new ArrayList<>(new Removal(access, deleteData).changes());
      boolean holdsSomething = !changes.isEmpty();
      namespace.ifPresent(step -> changes.add(Change.of(step, List.of())));
      HostCommands.confirm(
          report, deleteData ? List.of() : Removal.lostAddresses(access), changes, yes);
      report.field("dataDeleted", deleteData && holdsSomething);
      if (holdsSomething) {
        Turn.Work<List<Finding>> removal =
            () -> host.run(new Removal(access, deleteData).steps(), report.progress());
        // Without its namespace, a hub has no lock, and nothing left but volumes.
        (host.takesObjects() ? access.turn().take(report::note, removal) : removal.run())
            .forEach(report::add);
      }
      host.run(namespace.stream().toList(), report.progress());
      report.line(
          changes.isEmpty()
              ? "No hub runs in " + host.words() + "."
              : "The hub is gone. Its members keep their workloads, and its account on them.");
      if (host.stored().isPresent()) {
        report.line(
            "Its data and its CAs are kept: `slipway fleet init` resumes it. Once it is restored elsewhere, delete them with --delete-data.");
      }
    }
  }
}
