package dev.slipway.fleetfile.site;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.fleet.join.Waits;
import dev.slipway.fleetfile.plan.Change;
import dev.slipway.kube.client.ApiException;
import dev.slipway.kube.client.KubeClient;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;

/** The place of a Fleet's hub. Whatever ends a piece of work is a {@link Failure}. */
public abstract sealed class HubSite implements AutoCloseable
    permits LocalSite, HostedSite, ExistingSite {
  static final String HUB = "hub";

  private final List<KubeClient> clients = new CopyOnWriteArrayList<>();

  /** Asks anew at each call, and changes nothing. */
  public final HubState look() throws InterruptedException {
    try {
      Optional<KubeClient> hub = connect();
      hub.ifPresent(clients::add);
      hub.ifPresent(Waits::requireControllers);
      return hub.<HubState>map(HubState.Serving::new).orElse(new HubState.Absent());
    } catch (Failure failure) {
      return new HubState.Silent(failure.findings());
    } catch (ApiException | IOException e) {
      return new HubState.Silent(
          List.of(
              Finding.error(
                  "hub-unreachable",
                  HUB,
                  "The hub cannot be reached: " + e.getMessage() + ".",
                  "See with `slipway doctor` what ails its host.")));
    }
  }

  /** For when it should serve by now. */
  public final KubeClient serving() throws InterruptedException {
    return switch (look()) {
      case HubState.Serving(KubeClient hub) -> hub;
      case HubState.Silent(List<Finding> why) -> throw new Failure(why);
      case HubState.Absent _ ->
          throw new Failure(
              Finding.error(
                  "no-hub",
                  HUB,
                  "The hub in " + place() + " was removed during this run.",
                  "Run the same command again."));
    };
  }

  /** Empty if no hub runs there. */
  abstract Optional<KubeClient> connect() throws IOException, InterruptedException;

  /**
   * What {@link #establish} would do.
   *
   * @param hostChanges whether its host is built or changed first, which may mend what is wrong now
   */
  public abstract List<Change> changes(HubState state, boolean hostChanges, Onlooker onlooker)
      throws IOException, InterruptedException;

  /** Makes the hub as the Fleet says, and returns once it serves. */
  public abstract void establish(Onlooker onlooker) throws IOException, InterruptedException;

  /**
   * What {@link #remove} would do.
   *
   * @param shared whether the hub has members that are not the Fleet's, and so stays
   */
  public abstract List<Change> removal(boolean shared) throws InterruptedException;

  public abstract void remove(boolean shared, Onlooker onlooker)
      throws IOException, InterruptedException;

  /** The file that Slipway keeps for the hub, once {@link #look} has found it serving. */
  public abstract Optional<Path> kubeconfig();

  public abstract String place();

  /**
   * Tells this place from another, wherever the folder lies; empty if a kubeconfig cannot be read.
   */
  Optional<String> identity() {
    return Optional.of(place());
  }

  @Override
  public final void close() {
    clients.forEach(KubeClient::close);
  }
}
