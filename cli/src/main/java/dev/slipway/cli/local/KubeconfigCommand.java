package dev.slipway.cli.local;

import dev.slipway.cli.output.Report;
import dev.slipway.cli.output.SlipwayCommand;
import dev.slipway.core.state.FolderStore;
import dev.slipway.hosts.known.KnownCluster;
import dev.slipway.hosts.known.KnownClusters;
import dev.slipway.localfleet.LocalFleet;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "kubeconfig",
    description =
        "Print the kubeconfig of the hub, a local member, or a cluster that was built from here.")
public final class KubeconfigCommand extends SlipwayCommand {
  @Parameters(
      paramLabel = "NAME",
      description = "hub, a member such as member1, or a cluster's name.")
  String name = "";

  @Override
  protected int execute(Report report) throws IOException {
    Optional<KnownCluster> built =
        new KnownClusters(new FolderStore(invocation().home())).find(name);
    if (built.isPresent()) {
      invocation().out().print(KnownClusters.kubeconfig(built.get()));
    } else {
      Files.copy(new LocalFleet(environment()).kubeconfig(name), invocation().out());
    }
    return 0;
  }
}
