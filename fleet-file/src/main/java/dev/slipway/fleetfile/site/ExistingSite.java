package dev.slipway.fleetfile.site;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.fleetfile.plan.Change;
import dev.slipway.fleetfile.spec.Source;
import dev.slipway.kube.client.KubeClient;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** A hub that somebody else keeps. */
public final class ExistingSite extends HubSite {
  private final Source.Existing server;
  private final Ways ways;

  public ExistingSite(Source.Existing server, Ways ways) {
    this.server = server;
    this.ways = ways;
  }

  @Override
  Optional<KubeClient> connect() {
    return Optional.of(ways.connect(server, HUB));
  }

  @Override
  public List<Change> changes(HubState state, boolean hostChanges, Onlooker onlooker) {
    if (state instanceof HubState.Silent(List<Finding> why)) {
      throw new Failure(why.stream().map(finding -> finding.at(server.position())).toList());
    }
    return List.of();
  }

  @Override
  public void establish(Onlooker onlooker) {}

  @Override
  public List<Change> removal(boolean shared) {
    return List.of();
  }

  @Override
  public void remove(boolean shared, Onlooker onlooker) {}

  @Override
  public Optional<Path> kubeconfig() {
    return Optional.empty();
  }

  @Override
  Optional<String> identity() {
    return ways.identity(server);
  }

  @Override
  public String place() {
    return "an existing server";
  }
}
