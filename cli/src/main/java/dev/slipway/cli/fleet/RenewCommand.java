package dev.slipway.cli.fleet;

import dev.slipway.cli.output.Report;
import dev.slipway.cli.output.ReportingCommand;
import dev.slipway.hosting.host.Host;
import dev.slipway.hosting.install.Renewal;
import dev.slipway.hosting.reach.Access;
import dev.slipway.kube.object.Condition;
import java.io.IOException;
import java.time.Instant;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "renew",
    description = "Renew the certificates of a hub on Kubernetes, also after they have expired.")
final class RenewCommand extends ReportingCommand {
  @Mixin HostOptions hostOptions = new HostOptions();

  @Option(names = "--all", description = "Also those that have more than 90 days left.")
  boolean all;

  @Override
  protected void run(Report report) throws IOException, InterruptedException {
    Access access = hostOptions.connect(environment());
    Host host = access.host();
    try (var _ = host.client()) {
      Renewal renewal = new Renewal(host);
      Instant before = renewal.expiry();
      access
          .turn()
          .take(report::note, () -> host.run(renewal.steps(all), report.progress()))
          .forEach(report::add);
      Instant expiry = renewal.expiry();
      report.field("renewed", expiry.isAfter(before));
      report.field("expires", Condition.timestamp(expiry));
      report.line(
          "The hub's certificates last until "
              + Condition.timestamp(expiry)
              + ". For a new one of your own, run `slipway fleet kubeconfig`.");
    }
  }
}
