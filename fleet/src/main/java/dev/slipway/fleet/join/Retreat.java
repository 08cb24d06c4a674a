package dev.slipway.fleet.join;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.json.Json;
import dev.slipway.core.plan.StepContext;
import dev.slipway.core.plan.Wait;
import dev.slipway.fleet.api.FleetResources;
import dev.slipway.fleet.api.cluster.Cluster;
import dev.slipway.kube.client.ApiException;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** Keeps a second join from costing a member that works its place in the fleet. */
public final class Retreat {
  private static final List<String> ADDRESS =
      List.of("apiEndpoint", "proxyURL", "insecureSkipTLSVerification");

  /** A way by which the hub has found the member Ready. */
  private record Proved(KubeObject cluster, String caBundle) {}

  private final KubeClient hub;
  private final String name;
  private volatile @Nullable Proved proved;

  public Retreat(KubeClient hub, String name) {
    this.hub = hub;
    this.name = name;
  }

  /** Call it before the join. */
  public void remember() {
    try {
      proved =
          hub.get(FleetResources.MEMBERS, Key.of(name))
              .filter(cluster -> Cluster.of(cluster).ready())
              .flatMap(
                  cluster ->
                      hub.get(Resource.SECRETS, HubSecret.key(name))
                          .filter(secret -> Account.isMarked(secret, name))
                          .map(
                              secret ->
                                  new Proved(
                                      cluster, Json.text(secret.json().at("/data/caBundle")))))
              .orElse(null);
    } catch (ApiException e) {
      throw new Failure(Side.HUB.explain(hub, e), e);
    }
  }

  /** Waits, and if that fails goes back to the address that worked. */
  public void unless(Wait ready, StepContext step) throws InterruptedException {
    try {
      step.await(ready);
    } catch (Failure e) {
      Optional.ofNullable(proved).flatMap(this::returnTo).ifPresent(step::report);
      throw e;
    }
  }

  private Optional<Finding> returnTo(Proved way) {
    KubeObject before = way.cluster();
    try {
      if (hub.get(FleetResources.MEMBERS, before.key())
          .filter(
              now -> now.uid().equals(before.uid()) && !addressOf(now).equals(addressOf(before)))
          .isEmpty()) {
        return Optional.empty();
      }
      hub.merge(
          Resource.SECRETS,
          HubSecret.key(name),
          Json.object().set("data", Json.object().put("caBundle", way.caBundle())));
      hub.merge(FleetResources.MEMBERS, before.key(), Json.object().set("spec", addressOf(before)));
      return Optional.of(
          Finding.info(
              "member-address-restored",
              name,
              "The hub uses "
                  + Cluster.of(before).spec().apiEndpoint()
                  + " again, as it did before.",
              "Join again once the new address works from where the hub runs."));
    } catch (ApiException e) {
      return Optional.of(Side.HUB.explain(hub, e));
    }
  }

  /** As a merge patch of a spec. */
  private static ObjectNode addressOf(KubeObject cluster) {
    ObjectNode address = Json.object();
    ADDRESS.forEach(field -> address.set(field, cluster.spec().get(field)));
    return address;
  }
}
