package dev.slipway.cli.local;

import dev.slipway.cli.output.Report;
import dev.slipway.cli.output.SlipwayCommand;
import dev.slipway.localfleet.LocalFleet;
import java.io.IOException;
import java.nio.file.Files;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "kubeconfig", description = "Print the kubeconfig of the hub or a local member.")
public final class KubeconfigCommand extends SlipwayCommand {
  @Parameters(paramLabel = "NAME", description = "hub, or a member such as member1.")
  String name = "";

  @Override
  protected int execute(Report report) throws IOException {
    Files.copy(new LocalFleet(environment()).kubeconfig(name), invocation().out());
    return 0;
  }
}
