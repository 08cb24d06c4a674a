package dev.slipway.fleet.taint;

import dev.slipway.fleet.api.FleetResources;
import dev.slipway.fleet.api.cluster.Cluster;
import dev.slipway.fleet.api.common.Taint;
import dev.slipway.fleet.member.Members;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.client.Query;
import dev.slipway.kube.control.Informer;
import dev.slipway.kube.control.Outcome;
import dev.slipway.kube.control.WorkQueue;
import java.time.Instant;
import java.util.List;

/** Applies the ClusterTaintPolicies to every cluster. */
public final class TaintKeeper implements AutoCloseable {
  private final KubeClient hub;
  private final Members members;
  private final Informer<TaintPolicy> policies;
  private final WorkQueue<String> queue = new WorkQueue<>("taint policies");

  public TaintKeeper(KubeClient hub, Members members) {
    this.hub = hub;
    this.members = members;
    policies =
        new Informer<>(hub, FleetResources.TAINT_POLICIES.kind(), Query.ALL, TaintPolicy::of);
    Runnable all = () -> members.clusters().keys().forEach(key -> queue.add(key.name()));
    policies.cache().listen((_, _, _) -> all.run());
    policies.onStateChange(all);
    members.clusters().listen((key, _, _) -> queue.add(key.name()));
  }

  public void start() {
    policies.start();
    queue.start(
        1,
        name -> {
          members.cluster(name).filter(_ -> policies.everSynced()).ifPresent(this::keep);
          return Outcome.DONE;
        });
  }

  @Override
  public void close() {
    queue.close();
    policies.close();
  }

  private void keep(Cluster cluster) {
    List<Taint> taints = TaintPolicy.taintsFor(cluster, policies.cache().values(), Instant.now());
    if (!taints.equals(cluster.spec().taints())) {
      members.clusters().wrote(Taints.store(hub, cluster, taints));
    }
  }
}
