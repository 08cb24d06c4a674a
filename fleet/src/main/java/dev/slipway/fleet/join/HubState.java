package dev.slipway.fleet.join;

import dev.slipway.core.finding.Finding;
import dev.slipway.fleet.api.FleetResources;
import dev.slipway.kube.client.ApiException;
import dev.slipway.kube.client.Call;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.client.Paths;
import java.util.Optional;

/** What a command can learn of the hub while it waits for the hub's controllers. */
public final class HubState {
  private HubState() {}

  /**
   * Why the controllers do not run, if they do not. They share a process with the API of Clusters,
   * so that answers exactly when they run.
   */
  public static Optional<Finding> controllersDown(KubeClient hub) {
    try {
      hub.call(Call.get(Paths.groupVersion(FleetResources.CLUSTERS.kind())));
      return Optional.empty();
    } catch (ApiException e) {
      if (e.status() != 503 && !e.notFound()) {
        return Optional.of(Side.HUB.explain(hub, e));
      }
      return Optional.of(
          Finding.error(
              "hub-controllers-down",
              hub.endpoint().url(),
              "The change is stored, but the hub's controllers are not running to act on it.",
              "Start them with `slipway up`, then run the same command again."));
    }
  }

  static Finding notAHub(KubeClient server) {
    return Finding.error(
        "not-a-hub",
        server.endpoint().url(),
        "This cluster is not a Slipway hub.",
        "Start a hub with `slipway up`, or name one with --kubeconfig.");
  }
}
