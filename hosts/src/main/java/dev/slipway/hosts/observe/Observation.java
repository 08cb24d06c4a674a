package dev.slipway.hosts.observe;

import static java.util.Objects.requireNonNull;

import dev.slipway.cluster.blueprint.Blueprint;
import dev.slipway.cluster.blueprint.Node;
import dev.slipway.cluster.config.Tenure;
import dev.slipway.cluster.recipe.Item;
import dev.slipway.cluster.recipe.Recipe;
import dev.slipway.cluster.spec.ClusterSpec;
import dev.slipway.cluster.spec.Host;
import dev.slipway.cluster.spec.Role;
import dev.slipway.cluster.spec.Version;
import dev.slipway.core.parallel.Together;
import dev.slipway.hosts.fixtures.Fixture;
import dev.slipway.hosts.known.KnownCluster;
import dev.slipway.kube.drain.Cordon;
import dev.slipway.kube.object.KubeObject;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * All that a plan is made from.
 *
 * @param blueprint the file, with the releases that the cluster runs now
 * @param cluster as it will be stored; its PKI is new if no host has one
 * @param hosts by name, in the file's order; without those that this run leaves alone
 * @param serving the control planes whose API server is ready
 * @param upgrades if the file names later releases than the blueprint, what each step toward them
 *     is expected to find
 */
public record Observation(
    Blueprint blueprint,
    KnownCluster cluster,
    Map<String, HostState> hosts,
    List<Fixture> fixtures,
    Set<String> serving,
    ClusterState state,
    Turnover turnover,
    List<Observation> upgrades) {
  /** For a cluster that keeps its members and its releases. */
  public Observation(
      Blueprint blueprint,
      KnownCluster cluster,
      Map<String, HostState> hosts,
      List<Fixture> fixtures,
      Set<String> serving,
      ClusterState state) {
    this(blueprint, cluster, hosts, fixtures, serving, state, Turnover.none(cluster), List.of());
  }

  Observation with(List<Observation> others) {
    return new Observation(blueprint, cluster, hosts, fixtures, serving, state, turnover, others);
  }

  /** With what the hosts must be brought, in each leg that will run. */
  Observation provided(Provisions provisions) throws InterruptedException {
    Map<String, HostState> amended = new LinkedHashMap<>(hosts);
    if (upgrades.isEmpty() || !isShipshape()) {
      amended.putAll(
          Together.each(
                  hosts.keySet(), name -> provisions.amend(requireNonNull(hosts.get(name)), this))
              .orFail());
    }
    List<Observation> later = new ArrayList<>();
    for (Observation upgrade : upgrades) {
      later.add(upgrade.provided(provisions));
    }
    return new Observation(
        blueprint, cluster, amended, fixtures, serving, state, turnover, List.copyOf(later));
  }

  /** With nobody left to enter or leave. */
  public Observation settled() {
    return new Observation(blueprint, cluster, hosts, fixtures, serving, state);
  }

  /** The spec, with the hosts that this run works on. */
  public ClusterSpec present() {
    return blueprint.spec().withHosts(hosts.values().stream().map(HostState::host).toList());
  }

  /** Whether the host's Node is Ready. */
  public boolean isReady(String host) {
    return Optional.ofNullable(state.nodes().get(host)).filter(NodeStatus::isReady).isPresent();
  }

  /** Whether the node is to run containerd, and has last reported Docker. */
  public boolean leavesDocker(String host) {
    return Tenure.isMoved(blueprint.spec(), host)
        && Optional.ofNullable(state.nodes().get(host)).filter(NodeStatus::runsDocker).isPresent();
  }

  /**
   * Whether the host's kubelet has last reported another release or runtime than the blueprint's.
   */
  public boolean isOutdated(String host) {
    boolean kept =
        hosts.containsKey(host)
            && Tenure.of(blueprint)
                .filter(tenure -> tenure.keepsKubelet(requireNonNull(hosts.get(host)).node()))
                .isPresent();
    return leavesDocker(host) || (!kept && runsOtherRelease(host));
  }

  private boolean runsOtherRelease(String host) {
    return Optional.ofNullable(state.nodes().get(host))
        .flatMap(NodeStatus::release)
        .filter(release -> !release.equals(blueprint.spec().kubernetes().version().release()))
        .isPresent();
  }

  /** Whether there is nothing to mend, to finish, to add or to remove before an upgrade. */
  public boolean isShipshape() {
    return turnover.isCalm()
        && serving.size() == blueprint.spec().hostsIn(Role.CONTROL_PLANE).size()
        && blueprint.spec().nodes().stream()
            .map(Host::name)
            .allMatch(
                host ->
                    isReady(host)
                        && !isOutdated(host)
                        && !Cordon.isOurs(requireNonNull(state.nodes().get(host))));
  }

  /** The blueprint's Kubernetes, and that of each node which still has another. */
  public Set<Version> releases() {
    return Stream.concat(
            Stream.of(blueprint.spec().kubernetes().version()),
            hosts.keySet().stream()
                .filter(this::isOutdated)
                .flatMap(
                    host -> NodeStatus.release(requireNonNull(state.nodes().get(host))).stream()))
        .collect(Collectors.toSet());
  }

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
    /** As it is once its static pods are gone. */
    public HostState withdrawn() {
      return lacking(Recipe.CONTROL_PLANE).lacking(Recipe.CONTROLLERS).lacking(Recipe.KUBE_VIP);
    }

    HostState lacking(String item) {
      return new HostState(
          host,
          node,
          recipe,
          holding.stream().filter(id -> !id.equals(item)).collect(Collectors.toSet()),
          etcdDown);
    }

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
