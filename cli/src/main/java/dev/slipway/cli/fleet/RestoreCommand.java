package dev.slipway.cli.fleet;

import dev.slipway.cli.output.Report;
import dev.slipway.cli.output.ReportingCommand;
import dev.slipway.hosting.backup.Backup;
import dev.slipway.hosting.backup.BackupFile;
import dev.slipway.hosting.backup.HostedRestore;
import dev.slipway.hosting.backup.LocalRestore;
import dev.slipway.hosting.host.Host;
import dev.slipway.hosting.reach.Access;
import dev.slipway.hosting.settings.Wishes;
import dev.slipway.localfleet.LocalFleet;
import dev.slipway.localfleet.UpRequest;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalInt;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "restore",
    description =
        "Make a hub from a backup: the local hub, unless a host is named. This also moves a hub.")
final class RestoreCommand extends ReportingCommand {
  @Parameters(paramLabel = "FILE", description = "What `fleet backup` wrote.")
  Path file = Path.of("");

  @Mixin HostOptions hostOptions = new HostOptions();
  @Mixin SettingsOptions settings = new SettingsOptions();

  @Option(
      names = {"-y", "--yes"},
      description = "Do not ask before changing anything.")
  boolean yes;

  @Override
  protected void run(Report report) throws IOException, InterruptedException {
    Wishes wishes = settings.wishes(environment(), this::wrongUsage);
    if (!hostOptions.given()
        && !wishes.equals(new SettingsOptions().wishes(environment(), this::wrongUsage))) {
      throw wrongUsage(
          "These options describe a hub on Kubernetes: name its host with --kubeconfig");
    }
    Backup backup = BackupFile.read(file);
    report.field("taken", backup.taken().toString());
    if (hostOptions.given()) {
      onHost(report, backup, wishes);
    } else {
      here(report, backup);
    }
  }

  private void here(Report report, Backup backup) throws IOException, InterruptedException {
    LocalFleet fleet = new LocalFleet(environment());
    LocalRestore restore = new LocalRestore(backup, fleet.hub());
    HostCommands.confirm(report, restore.findings(), restore.changes(), yes);
    restore.run(report::note);
    fleet
        .up(new UpRequest(OptionalInt.empty(), false, List.of()), report::note, report.progress())
        .forEach(report::add);
    report.field("kubeconfig", fleet.kubeconfig("hub").toString());
    report.line("The local hub is restored, and Ready.");
  }

  private void onHost(Report report, Backup backup, Wishes wishes)
      throws IOException, InterruptedException {
    Access access = hostOptions.connect(environment());
    Host host = access.host();
    try (var _ = host.client()) {
      HostedRestore shown = new HostedRestore(backup, access, wishes);
      HostCommands.confirm(report, shown.findings(), shown.changes(), yes);
      host.createNamespace();
      Access.Proved way =
          access
              .turn()
              .take(
                  report::note,
                  () -> {
                    HostedRestore restore = shown.afresh();
                    host.run(restore.steps(), report.progress()).forEach(report::add);
                    return restore.installation().proved();
                  });
      HostCommands.describe(report, way);
    }
  }
}
