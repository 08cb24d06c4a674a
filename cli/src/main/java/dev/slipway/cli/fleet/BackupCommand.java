package dev.slipway.cli.fleet;

import dev.slipway.cli.output.Report;
import dev.slipway.cli.output.ReportingCommand;
import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.text.Prose;
import dev.slipway.hosting.backup.Backup;
import dev.slipway.hosting.backup.BackupFile;
import dev.slipway.hosting.backup.Backups;
import dev.slipway.hosting.reach.Access;
import dev.slipway.localfleet.LocalFleet;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "backup",
    description = "Copy a hub, with its CAs, to a file: the local hub, unless a host is named.")
final class BackupCommand extends ReportingCommand {
  @Parameters(paramLabel = "FILE", description = "The file to make.")
  Path file = Path.of("");

  @Mixin HostOptions hostOptions = new HostOptions();

  @Override
  protected void run(Report report) throws IOException {
    if (Files.exists(file)) {
      throw new Failure(
          Finding.error(
              "backup-exists",
              file.toString(),
              "There is something of this name already, and a backup replaces nothing.",
              "Name a new file."));
    }
    Backup backup = take();
    BackupFile.write(file, backup);
    report.field("file", file.toString());
    report.field("revision", backup.data().revision());
    report.field("objects", backup.data().entries().size());
    report.line(
        "%s holds %s of %s, and has been read back."
            .formatted(
                file,
                Prose.count(backup.data().entries().size(), "object"),
                backup.source().words()));
    report.line("Keep it secret: it opens the hub and all its members.");
  }

  private Backup take() throws IOException {
    if (!hostOptions.given()) {
      LocalFleet fleet = new LocalFleet(environment());
      if (fleet.hub().plane().isEmpty()) {
        throw new Failure(
            Finding.error(
                "no-hub",
                "hub",
                "There is no local hub to back up.",
                "For a hub on Kubernetes, name its host with --kubeconfig or --context."));
      }
      return Backups.of(fleet);
    }
    Access access = hostOptions.connect(environment());
    try (var _ = access.host().client()) {
      return Backups.of(access);
    }
  }
}
