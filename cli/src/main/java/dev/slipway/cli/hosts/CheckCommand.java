package dev.slipway.cli.hosts;

import dev.slipway.cli.output.Report;
import dev.slipway.cli.output.ReportingCommand;
import dev.slipway.hosts.kubekey.Inventory;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "check", description = "Judge cluster files, with no network and no credentials.")
public final class CheckCommand extends ReportingCommand {
  private record Summary(String name, String kubernetes, int hosts) {}

  @Mixin FileOptions files = new FileOptions();

  @Override
  protected void run(Report report) {
    List<Summary> clusters =
        files.loadOffline(report, environment()).stream()
            .map(Inventory::spec)
            .map(
                spec ->
                    new Summary(
                        spec.name(), "v" + spec.kubernetes().version(), spec.hosts().size()))
            .toList();
    report.field("clusters", clusters);
    for (Summary cluster : clusters) {
      report.line(
          "%s passes: Kubernetes %s on %s host%s."
              .formatted(
                  cluster.name(),
                  cluster.kubernetes(),
                  cluster.hosts(),
                  cluster.hosts() == 1 ? "" : "s"));
    }
  }
}
