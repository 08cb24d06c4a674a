package dev.slipway.fleet.health;

import dev.slipway.core.json.Json;
import dev.slipway.fleet.api.FleetResources;
import dev.slipway.fleet.api.Marks;
import dev.slipway.fleet.api.cluster.Cluster;
import dev.slipway.fleet.api.cluster.ClusterStatus;
import dev.slipway.fleet.api.common.Taint;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.control.Cache;
import dev.slipway.kube.object.Condition;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Stores a cluster's status, and the parts of its spec that follow from what the hub sees. */
final class StatusWriter {
  private static final String NO_SCHEDULE = "NoSchedule";

  private final KubeClient hub;
  private final Cache<Cluster> clusters;

  StatusWriter(KubeClient hub, Cache<Cluster> clusters) {
    this.hub = hub;
    this.clusters = clusters;
  }

  /**
   * Writes what differs. The taint moves first, so whoever reads Ready can rely on it. Both writes
   * conflict if the Cluster has changed meanwhile.
   *
   * @param id for a Cluster that has none; "" if unknown
   */
  void write(Cluster cluster, String id, ClusterStatus status) {
    boolean ready = new Cluster(cluster.object(), cluster.spec(), status).ready();
    ObjectNode spec = Json.object();
    if (ready == cluster.spec().taints().stream().anyMatch(StatusWriter::isOurs)) {
      spec.set("taints", taints(cluster, ready));
    }
    if (cluster.spec().id().isEmpty() && !id.isEmpty()) {
      spec.put("id", id);
    }
    Cluster current = cluster;
    if (!spec.isEmpty()) {
      ObjectNode patch = Json.object().set("spec", spec);
      patch.putObject("metadata").put("resourceVersion", cluster.object().resourceVersion());
      current = clusters.wrote(hub.merge(FleetResources.MEMBERS, cluster.object().key(), patch));
    }
    if (!status.equals(cluster.status())) {
      ObjectNode next = current.object().copy().set("status", Json.tree(status));
      clusters.wrote(hub.updateStatus(FleetResources.MEMBERS, next));
    }
  }

  private static JsonNode taints(Cluster cluster, boolean ready) {
    List<Taint> taints = new ArrayList<>(cluster.spec().taints());
    taints.removeIf(StatusWriter::isOurs);
    if (!ready) {
      taints.add(
          new Taint(Marks.NOT_READY_TAINT, "", NO_SCHEDULE, Condition.timestamp(Instant.now())));
    }
    return taints.isEmpty() ? Json.object().nullNode() : Json.tree(taints);
  }

  private static boolean isOurs(Taint taint) {
    return taint.key().equals(Marks.NOT_READY_TAINT) && taint.effect().equals(NO_SCHEDULE);
  }
}
