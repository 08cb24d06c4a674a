package dev.slipway.cli;

import dev.slipway.cli.output.Report;
import dev.slipway.cli.output.ReportingCommand;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.state.FolderStore;
import dev.slipway.ssh.Connector;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** Lets a reinstalled host show a new SSH key. */
@Command(
    name = "forget-host",
    description = "Forget a host's SSH key, so that its next one is accepted.")
final class ForgetHostCommand extends ReportingCommand {
  @Parameters(
      paramLabel = "ADDRESS",
      description = "The host's address without a port, or its name in ~/.ssh/config.")
  String address = "";

  @Override
  protected void run(Report report) {
    try (Connector connector = new Connector(environment(), new FolderStore(invocation().home()))) {
      boolean forgotten = connector.forget(address);
      report.field("address", address);
      report.field("forgotten", forgotten);
      if (forgotten) {
        report.line("The SSH key of " + address + " is forgotten.");
      } else {
        report.add(
            Finding.warning(
                "host-key-unknown",
                address,
                "No SSH key is remembered for " + address + ".",
                "Give the address without a port, and the same SLIPWAY_HOME. A key in"
                    + " ~/.ssh/known_hosts is removed with ssh-keygen -R."));
      }
    }
  }
}
