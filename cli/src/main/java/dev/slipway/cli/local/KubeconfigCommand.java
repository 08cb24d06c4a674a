package dev.slipway.cli.local;

import dev.slipway.cli.aws.Bookmarks;
import dev.slipway.cli.aws.StoreChoice;
import dev.slipway.cli.aws.StoredKubeconfig;
import dev.slipway.cli.output.Report;
import dev.slipway.cli.output.SlipwayCommand;
import dev.slipway.core.state.FolderStore;
import dev.slipway.fleetfile.site.KnownFleets;
import dev.slipway.hosts.known.KnownCluster;
import dev.slipway.hosts.known.KnownClusters;
import dev.slipway.localfleet.LocalFleet;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "kubeconfig",
    description =
        "Print the kubeconfig of the hub, a local member, or a cluster that Slipway built.")
public final class KubeconfigCommand extends SlipwayCommand {
  @Parameters(
      paramLabel = "NAME",
      description = "hub, a member such as member1, or the name of a cluster or a Fleet.")
  String name = "";

  @Option(
      names = "--state",
      paramLabel = "URL",
      description =
          "The store of a cluster on AWS. Default: that of its last apply, else $KOPS_STATE_STORE.")
  String state = "";

  private Optional<String> built() throws IOException {
    FolderStore home = new FolderStore(invocation().home());
    Optional<KnownCluster> onHosts =
        state.isEmpty() ? new KnownClusters(home).find(name) : Optional.empty();
    if (onHosts.isPresent()) {
      return onHosts.map(KnownClusters::kubeconfig);
    }
    Optional<Path> hub = new KnownFleets(home).kubeconfig(name);
    if (state.isEmpty() && hub.isPresent()) {
      return Optional.of(Files.readString(hub.get()));
    }
    Bookmarks bookmarks = new Bookmarks(home);
    // A store in the environment must not come between a user and the local fleet.
    boolean local =
        state.isEmpty()
            && (name.matches("hub|member\\d+")
                || new LocalFleet(environment())
                    .members().stream().anyMatch(it -> it.name().equals(name)));
    return local
        ? Optional.empty()
        : StoredKubeconfig.of(name, new StoreChoice(state, environment()), bookmarks);
  }

  @Override
  protected int execute(Report report) throws IOException {
    Optional<String> built = built();
    if (built.isPresent()) {
      invocation().out().print(built.get());
    } else {
      Files.copy(new LocalFleet(environment()).kubeconfig(name), invocation().out());
    }
    return 0;
  }
}
