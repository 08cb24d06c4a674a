package dev.slipway.cli.fleet;

import dev.slipway.cli.output.Report;
import dev.slipway.cli.output.ReportingCommand;
import dev.slipway.hosting.reach.Access;
import java.io.IOException;
import java.nio.file.Files;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "kubeconfig",
    description =
        "Print a kubeconfig for a hub on Kubernetes that works from here, given its host's.")
final class HubKubeconfigCommand extends ReportingCommand {
  @Mixin HostOptions hostOptions = new HostOptions();

  @Option(
      names = "--tunnel",
      description = "Go through the host's API server even if the hub has an address.")
  boolean tunnel;

  @Override
  protected void run(Report report) throws IOException, InterruptedException {
    Access access = hostOptions.connect(environment());
    try (var _ = access.host().client()) {
      Access.Proved way = tunnel ? access.tunnel() : access.prove(_ -> {});
      report.field("server", way.server());
      report.field("tunnel", way.tunnel());
      report.verbatim("kubeconfig", Files.readString(way.kubeconfig()));
    }
  }
}
