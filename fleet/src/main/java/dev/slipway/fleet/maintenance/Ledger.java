package dev.slipway.fleet.maintenance;

import dev.slipway.core.json.Json;
import dev.slipway.fleet.api.FleetResources;
import dev.slipway.fleet.api.cluster.Cluster;
import dev.slipway.fleet.api.common.Taint;
import dev.slipway.fleet.failover.Maintenance;
import dev.slipway.kube.client.KubeClient;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * Writes a member's maintenance taint and its {@link Docket} at once, and touches no other taint.
 */
final class Ledger {
  private Ledger() {}

  static Optional<Taint> taintOf(Cluster cluster) {
    return cluster.spec().taints().stream().filter(Maintenance::is).findFirst();
  }

  /** Leaves an operator's own maintenance taint. */
  static void lift(KubeClient hub, Cluster cluster, @Nullable Docket docket) {
    boolean ours = Docket.on(cluster).filter(Docket::ownsTaint).isPresent();
    write(hub, cluster, ours ? null : Maintenance.of(cluster).orElse(null), docket);
  }

  /**
   * Conflicts if the Cluster has changed since it was read.
   *
   * @param phase null lifts the taint
   * @param docket null removes it
   */
  static void write(
      KubeClient hub, Cluster cluster, @Nullable Maintenance phase, @Nullable Docket docket) {
    boolean samePhase = Maintenance.of(cluster).equals(Optional.ofNullable(phase));
    if (samePhase && Docket.on(cluster).equals(Optional.ofNullable(docket))) {
      return;
    }
    String added = taintOf(cluster).map(Taint::timeAdded).orElse("");
    List<Taint> taints =
        Stream.concat(
                cluster.spec().taints().stream().filter(taint -> !Maintenance.is(taint)),
                Optional.ofNullable(phase).stream()
                    .map(Maintenance::taint)
                    .map(own -> new Taint(own.key(), own.value(), own.effect(), added)))
            .toList();
    ObjectNode patch = Json.object();
    patch
        .putObject("metadata")
        .put("resourceVersion", cluster.object().resourceVersion())
        .putObject("annotations")
        .put(Docket.ANNOTATION, docket == null ? null : Json.tree(docket).toString());
    if (!samePhase) {
      patch
          .putObject("spec")
          .set("taints", taints.isEmpty() ? patch.nullNode() : Json.tree(taints));
    }
    hub.merge(FleetResources.MEMBERS, cluster.object().key(), patch);
  }
}
