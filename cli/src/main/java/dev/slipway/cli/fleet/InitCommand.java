package dev.slipway.cli.fleet;

import dev.slipway.cli.output.Report;
import dev.slipway.cli.output.ReportingCommand;
import dev.slipway.hosting.host.Host;
import dev.slipway.hosting.install.Draft;
import dev.slipway.hosting.install.Installation;
import dev.slipway.hosting.reach.Access;
import dev.slipway.hosting.settings.Wishes;
import java.io.IOException;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "init", description = "Install a hub in a cluster, or repair or upgrade it.")
final class InitCommand extends ReportingCommand {
  @Mixin HostOptions hostOptions = new HostOptions();
  @Mixin SettingsOptions settings = new SettingsOptions();

  @Option(
      names = {"-y", "--yes"},
      description = "Do not ask before changing anything.")
  boolean yes;

  @Override
  protected void run(Report report) throws IOException, InterruptedException {
    Wishes wishes = settings.wishes(environment(), this::wrongUsage);
    Access access = hostOptions.connect(environment());
    Host host = access.host();
    try (var _ = host.client()) {
      Draft shown = Draft.of(host, wishes, Optional.empty(), environment());
      HostCommands.confirm(
          report, shown.warnings(), new Installation(access, shown).changes(), yes);
      host.createNamespace();
      Access.Proved way =
          access
              .turn()
              .take(
                  report::note,
                  () -> {
                    // Drafted again, since another run may have made the CAs while this one waited.
                    Installation installation =
                        new Installation(
                            access, Draft.of(host, wishes, Optional.empty(), environment()));
                    host.run(installation.steps(), report.progress()).forEach(report::add);
                    return installation.proved();
                  });
      HostCommands.describe(report, way);
    }
  }
}
