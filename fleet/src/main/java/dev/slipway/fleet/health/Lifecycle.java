package dev.slipway.fleet.health;

import dev.slipway.core.json.Json;
import dev.slipway.fleet.api.FleetResources;
import dev.slipway.fleet.api.Marks;
import dev.slipway.fleet.api.cluster.Cluster;
import dev.slipway.fleet.member.AgentRights;
import dev.slipway.fleet.member.Agents;
import dev.slipway.fleet.member.Members;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.client.Query;
import dev.slipway.kube.control.Informer;
import dev.slipway.kube.control.Outcome;
import dev.slipway.kube.control.WorkQueue;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.ToIntFunction;
import tools.jackson.databind.node.ObjectNode;

/**
 * Gives a Cluster its finalizer, its execution namespace and its agent's rights, and clears up
 * after a deleted one. It never calls a member, so a dead one cannot hold up a deletion.
 */
final class Lifecycle implements AutoCloseable {
  private static final Outcome LOOK_AGAIN = Outcome.again(Duration.ofMillis(500));
  private static final Outcome MEND_RIGHTS = Outcome.again(Duration.ofMinutes(1));
  private static final int WORKERS = 2;

  private final KubeClient hub;
  private final Members members;
  private final ToIntFunction<String> workloadsOn;
  private final Informer<String> namespaces;
  private final WorkQueue<String> queue = new WorkQueue<>("cluster lifecycle");

  Lifecycle(KubeClient hub, Members members, ToIntFunction<String> workloadsOn) {
    this.hub = hub;
    this.members = members;
    this.workloadsOn = workloadsOn;
    namespaces = new Informer<>(hub, Resource.NAMESPACES.kind(), Query.ALL, KubeObject::uid);
    namespaces
        .cache()
        .listen(
            (key, _, _) -> {
              if (key.name().startsWith(Marks.EXECUTION_PREFIX)) {
                queue.add(key.name().substring(Marks.EXECUTION_PREFIX.length()));
              }
            });
    members
        .clusters()
        .listen(
            (key, before, after) -> {
              if (before == null || after == null || !stage(before).equals(stage(after))) {
                queue.add(key.name());
              }
            });
  }

  void start() {
    namespaces.start();
    queue.start(
        WORKERS,
        name ->
            members
                .cluster(name)
                .map(
                    cluster ->
                        cluster.object().terminating()
                            ? release(cluster.object())
                            : admit(cluster.object(), cluster.pulls()))
                .orElseGet(() -> dismiss(name)));
  }

  @Override
  public void close() {
    queue.close();
    namespaces.close();
  }

  /** All that matters here, which spares a look at every change of status. */
  private static List<Object> stage(Cluster cluster) {
    KubeObject object = cluster.object();
    return List.of(
        object.uid(),
        object.terminating(),
        object.finalizers(),
        cluster.pulls(),
        Agents.keyOf(object));
  }

  private Outcome admit(KubeObject cluster, boolean pulls) {
    if (!cluster.finalizers().contains(Marks.CLUSTER_FINALIZER)) {
      members.clusters().wrote(addFinalizer(cluster));
    }
    Key key = executionNamespace(cluster);
    Optional<KubeObject> namespace = hub.get(Resource.NAMESPACES, key);
    if (namespace.isEmpty()) {
      hub.create(Resource.NAMESPACES, Resource.NAMESPACES.blank(key));
    }
    // One that is terminating was an earlier Cluster's of the same name.
    if (namespace.filter(KubeObject::terminating).isPresent()) {
      return LOOK_AGAIN;
    }
    AgentRights rights = new AgentRights(hub, cluster.name());
    if (!pulls) {
      if (rights.areGranted()) {
        rights.revoke();
      }
      return Outcome.DONE;
    }
    // A Cluster that was replaced by hand has lost the key, and its agent keeps the rights that it
    // has.
    if (!Agents.keyOf(cluster).isEmpty()) {
      rights.grant(Agents.keyOf(cluster));
    }
    return MEND_RIGHTS;
  }

  /** A Cluster whose finalizer was taken off by hand has gone without a clearing up. */
  private Outcome dismiss(String name) {
    AgentRights rights = new AgentRights(hub, name);
    if (rights.areGranted() && hub.get(FleetResources.MEMBERS, Key.of(name)).isEmpty()) {
      rights.revoke();
    }
    return Outcome.DONE;
  }

  private Outcome release(KubeObject cached) {
    if (workloadsOn.applyAsInt(cached.name()) > 0) {
      return LOOK_AGAIN;
    }
    // The cache may trail, and by now the name and the Secret may be those of a new Cluster.
    hub.get(FleetResources.MEMBERS, cached.key())
        .filter(cluster -> cluster.uid().equals(cached.uid()))
        .filter(cluster -> cluster.finalizers().contains(Marks.CLUSTER_FINALIZER))
        .ifPresent(this::clearUp);
    return Outcome.DONE;
  }

  private void clearUp(KubeObject cluster) {
    hub.get(Resource.NAMESPACES, executionNamespace(cluster))
        .filter(namespace -> !namespace.terminating())
        .ifPresent(namespace -> hub.delete(Resource.NAMESPACES, namespace));
    Query joined =
        Query.in(Marks.CLUSTER_NAMESPACE).labelled(Marks.JOINED_AS + "=" + cluster.name());
    hub.list(Resource.SECRETS, joined).forEach(secret -> hub.delete(Resource.SECRETS, secret));
    new AgentRights(hub, cluster.name()).revoke();
    hub.removeFinalizer(FleetResources.MEMBERS, cluster, Marks.CLUSTER_FINALIZER);
  }

  private KubeObject addFinalizer(KubeObject cluster) {
    List<String> finalizers = new ArrayList<>(cluster.finalizers());
    finalizers.add(Marks.CLUSTER_FINALIZER);
    ObjectNode patch = Json.object();
    patch
        .putObject("metadata")
        .put("resourceVersion", cluster.resourceVersion())
        .set("finalizers", Json.tree(finalizers));
    return hub.merge(FleetResources.MEMBERS, cluster.key(), patch);
  }

  private static Key executionNamespace(KubeObject cluster) {
    return Key.of(Marks.executionNamespace(cluster.name()));
  }
}
