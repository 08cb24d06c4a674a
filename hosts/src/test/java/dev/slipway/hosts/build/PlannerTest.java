package dev.slipway.hosts.build;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.cluster.blueprint.Blueprint;
import dev.slipway.cluster.blueprint.Choices;
import dev.slipway.cluster.blueprint.Node;
import dev.slipway.cluster.recipe.Admission;
import dev.slipway.cluster.recipe.Item;
import dev.slipway.cluster.recipe.Pki;
import dev.slipway.cluster.recipe.Recipe;
import dev.slipway.cluster.recipe.Trust;
import dev.slipway.cluster.spec.Host;
import dev.slipway.cluster.spec.Kubernetes;
import dev.slipway.core.json.Json;
import dev.slipway.core.plan.Plan;
import dev.slipway.core.plan.Step;
import dev.slipway.hosts.fixtures.Fixture;
import dev.slipway.hosts.fixtures.NodeMarks;
import dev.slipway.hosts.known.KnownCluster;
import dev.slipway.hosts.kubekey.Inventory;
import dev.slipway.hosts.kubekey.KubeKeyFiles;
import dev.slipway.hosts.observe.EtcdHealth;
import dev.slipway.hosts.observe.Observation;
import dev.slipway.kube.object.KubeObject;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class PlannerTest {
  private static final Pki PKI = Pki.create();
  private static final Inventory SMALL = read("lab-3.yaml");
  private static final Inventory HA = read("lab-5.yaml");

  @Test
  void aNewClustersControlPlanesStartTogetherAndItsWorkersOnceAnApiServerIsReady() {
    List<Task> tasks = Planner.plan(observe(HA, (_, _) -> false, Set.of()));

    assertThat(before(tasks, "host/node2/kubelet"))
        .contains("host/node1/control-plane", "host/node3/images")
        .noneMatch(id -> id.endsWith("/kubelet"));
    assertThat(before(tasks, "host/node4/kubelet"))
        .contains("cluster/api", "host/node4/haproxy")
        .doesNotContain("cluster/kube-proxy");
    assertThat(before(tasks, "host/node4/containerd"))
        .contains("host/node4/pki")
        .allMatch(id -> id.startsWith("host/node4/"));
  }

  @Test
  void anApiServerStartsOnlyOnceEtcdUnderSystemdHasALeader() {
    assertThat(
            before(Planner.plan(observe(SMALL, (_, _) -> false, Set.of())), "host/node1/kubelet"))
        .contains("host/node1/etcd-ready");
  }

  @Test
  void aClusterThatIsAsItsFileSaysIsOnlyVerified() {
    List<Task> tasks = Planner.plan(observe(HA, (_, _) -> true, Set.of("node1", "node2", "node3")));

    assertThat(tasks).noneMatch(Task::isChange);
    assertThat(before(tasks, "cluster/dns-answers"))
        .contains("cluster/nodes-ready", "host/node3/api-ready");
  }

  @Test
  void servingControlPlanesChangeOneAtATimeAndOneThatIsDownGoesFirst() {
    List<Task> tasks =
        Planner.plan(
            observe(HA, (_, item) -> !item.equals(Recipe.CONTROL_PLANE), Set.of("node1", "node3")));

    assertThat(before(tasks, "host/node2/control-plane")).isEmpty();
    assertThat(before(tasks, "host/node1/control-plane"))
        .contains("host/node2/api-ready")
        .doesNotContain("host/node3/control-plane");
    assertThat(before(tasks, "host/node3/control-plane"))
        .contains("host/node1/api-ready", "host/node2/api-ready");
  }

  @Test
  void aKubeletThatRestartsMustStayUpBeforeTheNextOneDoes() {
    List<Task> tasks =
        Planner.plan(
            observe(
                HA, (_, item) -> !item.equals(Recipe.KUBELET), Set.of("node1", "node2", "node3")));

    assertThat(before(tasks, "host/node2/kubelet")).contains("host/node1/kubelet-ready");
    assertThat(before(tasks, "host/node4/kubelet")).contains("host/node3/kubelet-ready");
  }

  @Property(seed = "1", tries = 60)
  void whateverARunLeftThePlanCanBeRunAndDoesExactlyWhatIsMissing(
      @ForAll boolean ha, @ForAll long seed, @ForAll @IntRange(max = 7) int servingBits) {
    Random random = new Random(seed);
    Inventory inventory = ha ? HA : SMALL;
    Set<String> serving =
        IntStream.range(0, ha ? 3 : 1)
            .filter(i -> (servingBits >> i & 1) == 1)
            .mapToObj(i -> "node" + (i + 1))
            .collect(Collectors.toSet());
    Observation seen = observe(inventory, (_, _) -> random.nextBoolean(), serving);

    List<Task> tasks = Planner.plan(seen);

    // A plan refuses cycles, unknown needs and doubled ids.
    assertThat(
            Plan.of(
                    tasks.stream()
                        .map(task -> new Step(task.id(), "", "", task.needs(), _ -> {}))
                        .toList())
                .steps())
        .hasSameSizeAs(tasks);
    assertThat(
            tasks.stream().filter(task -> task.work() instanceof Task.Work.Converge).map(Task::id))
        .containsExactlyElementsOf(
            seen.hosts().values().stream()
                .flatMap(
                    host ->
                        host.missing().stream()
                            .map(item -> "host/" + host.host().name() + "/" + item.id()))
                .toList());
    assertThat(before(tasks, "cluster/dns-answers")).hasSize(tasks.size() - 1);
  }

  private static Set<String> before(List<Task> tasks, String id) {
    Map<String, Task> byId = tasks.stream().collect(Collectors.toMap(Task::id, task -> task));
    Set<String> found = new TreeSet<>();
    Deque<String> open = new ArrayDeque<>(byId.get(id).needs());
    while (!open.isEmpty()) {
      String next = open.pop();
      if (found.add(next)) {
        open.addAll(byId.get(next).needs());
      }
    }
    return found;
  }

  private static Observation observe(
      Inventory inventory, BiPredicate<String, String> holds, Set<String> serving) {
    Blueprint blueprint =
        new Blueprint(
            inventory.spec(),
            Choices.versions(inventory.spec()),
            Kubernetes.ProxyMode.IPTABLES,
            false,
            false);
    Map<String, Observation.HostState> hosts = new LinkedHashMap<>();
    Map<String, KubeObject> nodes = new HashMap<>();
    for (Host host : inventory.spec().hosts()) {
      Node node = Node.of(host, "amd64");
      Recipe recipe =
          Recipe.of(
              blueprint, node, Trust.of(PKI, node), new Admission.Certificate(PKI.frontProxy()));
      hosts.put(
          host.name(),
          new Observation.HostState(
              host,
              node,
              recipe,
              recipe.items().stream()
                  .map(Item::id)
                  .filter(item -> holds.test(host.name(), item))
                  .collect(Collectors.toSet()),
              EtcdHealth.appliesTo(host, inventory.spec())
                  && !holds.test(host.name(), "etcd health")));
      if (holds.test(host.name(), "node")) {
        nodes.put(
            host.name(),
            new KubeObject(NodeMarks.patch(new KubeObject(Json.object()), host).orElseThrow()));
      }
    }
    List<Fixture> fixtures = dev.slipway.hosts.fixtures.Fixtures.of(blueprint);
    Observation.ClusterState state =
        serving.isEmpty()
            ? Observation.ClusterState.UNSEEN
            : new Observation.ClusterState(
                nodes,
                fixtures.stream()
                    .map(Fixture::id)
                    .filter(id -> holds.test("", id))
                    .collect(Collectors.toSet()));
    return new Observation(
        blueprint, KnownCluster.of(inventory, PKI, blueprint), hosts, fixtures, serving, state);
  }

  private static Inventory read(String name) {
    return KubeKeyFiles.read(
            List.of(Path.of(System.getProperty("slipway.root"), "cases", name)), Map.of())
        .clusters()
        .getFirst();
  }
}
