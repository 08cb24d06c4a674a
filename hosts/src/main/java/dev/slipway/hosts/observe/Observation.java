package dev.slipway.hosts.observe;

import dev.slipway.cluster.blueprint.Blueprint;
import dev.slipway.cluster.blueprint.Node;
import dev.slipway.cluster.recipe.Item;
import dev.slipway.cluster.recipe.Recipe;
import dev.slipway.cluster.spec.Host;
import dev.slipway.cluster.spec.Role;
import dev.slipway.hosts.fixtures.Fixture;
import dev.slipway.hosts.known.KnownCluster;
import dev.slipway.kube.object.KubeObject;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * All that a plan is made from.
 *
 * @param cluster as it will be stored; its PKI is new if no host has one
 * @param hosts by name, in the file's order
 * @param serving the control planes whose API server is ready
 */
public record Observation(
    Blueprint blueprint,
    KnownCluster cluster,
    Map<String, HostState> hosts,
    List<Fixture> fixtures,
    Set<String> serving,
    ClusterState state) {
  /** Whether the cluster was built, and no API server of it serves now. */
  public boolean isDown() {
    return serving.isEmpty() && hasServed();
  }

  /** Whether an API server has ever been ready: only then are controllers and workers started. */
  boolean hasServed() {
    return !serving.isEmpty()
        || hosts.values().stream()
            .anyMatch(
                host ->
                    host.holding()
                        .contains(
                            host.node().has(Role.CONTROL_PLANE)
                                ? Recipe.CONTROLLERS
                                : Recipe.KUBELET));
  }

  public List<Fixture> missingFixtures() {
    return fixtures.stream().filter(fixture -> !state.holding().contains(fixture.id())).toList();
  }

  /**
   * One host.
   *
   * @param holding the ids of its recipe's items that are true already
   * @param etcdDown whether it should run an etcd member under systemd, and has no healthy one
   */
  public record HostState(
      Host host, Node node, Recipe recipe, Set<String> holding, boolean etcdDown) {
    public List<Item> missing() {
      return recipe.items().stream().filter(item -> !holding.contains(item.id())).toList();
    }
  }

  /**
   * What the API says; nothing, where none answers.
   *
   * @param nodes by name
   * @param holding the ids of the {@link Fixture}s that are in place
   */
  public record ClusterState(Map<String, KubeObject> nodes, Set<String> holding) {
    public static final ClusterState UNSEEN = new ClusterState(Map.of(), Set.of());
  }
}
