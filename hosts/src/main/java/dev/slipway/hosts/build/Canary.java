package dev.slipway.hosts.build;

import dev.slipway.core.json.Json;
import dev.slipway.kube.client.ApiException;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.Resource;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A ReplicaSet of no pods, whose status a controller manager writes only once it has started all
 * its controllers.
 */
final class Canary implements Proof.Trial, AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Canary.class);
  private static final Resource REPLICA_SETS =
      Resource.namespaced("apps/v1", "ReplicaSet", "replicasets");
  private static final String SPEC =
      """
      {"replicas": 0, "selector": {"matchLabels": {"slipway.dev/check": "controllers"}},
       "template": {"metadata": {"labels": {"slipway.dev/check": "controllers"}},
                    "spec": {"containers": [{"name": "none", "image": "never-pulled.invalid/none:0"}]}}}""";

  private final KubeClient api;
  private final Key key;
  private boolean sent;

  Canary(KubeClient api, String host) {
    this.api = api;
    key = new Key(Waits.SYSTEM, "slipway-check-" + host);
  }

  @Override
  public void reset() {
    sent = false;
  }

  /**
   * Where an admission rule refuses it, it is never passed, and the leader's time in office counts.
   */
  @Override
  public boolean isPassed() {
    try {
      if (!sent) {
        remove();
        api.create(REPLICA_SETS, REPLICA_SETS.blank(key).set("spec", Json.parse(SPEC)));
        sent = true;
      }
      return api.get(REPLICA_SETS, key)
          .filter(set -> Json.number(set.status().path("observedGeneration")) > 0)
          .isPresent();
    } catch (ApiException e) {
      LOG.debug("{} was not made or read", key, e);
      return false;
    }
  }

  /** Also removes one that a killed run has left. */
  @Override
  public void close() {
    try {
      remove();
    } catch (ApiException e) {
      LOG.info("{} stays until the next run", key, e);
    }
  }

  private void remove() {
    api.get(REPLICA_SETS, key).ifPresent(old -> api.delete(REPLICA_SETS, old));
  }
}
