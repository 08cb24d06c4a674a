package dev.slipway.cli.fleet;

import dev.slipway.cli.output.Report;
import dev.slipway.cli.output.SlipwayCommand;
import dev.slipway.hosting.reach.Access;
import dev.slipway.hosting.reach.Tunnel;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Kubeconfigs that users keep name this command and its options. */
@Command(
    name = "credential",
    hidden = true,
    description =
        "Open the tunnel to a hub, and print a credential for it. Its kubeconfig runs this.")
final class CredentialCommand extends SlipwayCommand {
  @Mixin HostOptions hostOptions = new HostOptions();

  @Option(names = "--port", required = true, paramLabel = "PORT", description = "On 127.0.0.1.")
  int port;

  @Override
  protected int execute(Report report) throws IOException, InterruptedException {
    if (port < 1 || port > 65_535) {
      throw wrongUsage("--port takes a number from 1 to 65535");
    }
    Access access = hostOptions.connect(environment());
    try (var _ = access.host().client()) {
      invocation().out().println(new Tunnel(access.seat(), access.host(), port).credential());
    }
    return 0;
  }
}
