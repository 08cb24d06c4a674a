package dev.slipway.fleet.door;

import dev.slipway.fleet.api.FleetResources;
import dev.slipway.kube.client.Endpoint;
import dev.slipway.kube.client.Paths;
import dev.slipway.kube.object.Key;

/** A member as a user of the hub reaches it. */
public final class ClusterProxy {
  private ClusterProxy() {}

  /** The member's {@code proxy} on the hub, entered with the same credentials. */
  public static Endpoint of(Endpoint hub, String member) {
    return new Endpoint(
        hub.url().replaceFirst("/+$", "")
            + Paths.object(FleetResources.CLUSTERS, Key.of(member))
            + "/proxy",
        hub.authorityPem(),
        hub.credentials(),
        hub.insecure(),
        hub.serverName(),
        hub.proxyUrl(),
        hub.proxyHeaders());
  }
}
