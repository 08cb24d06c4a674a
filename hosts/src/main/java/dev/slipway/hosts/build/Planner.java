package dev.slipway.hosts.build;

import static java.util.Objects.requireNonNull;

import dev.slipway.cluster.recipe.BaseItems;
import dev.slipway.cluster.recipe.Item;
import dev.slipway.cluster.recipe.Recipe;
import dev.slipway.cluster.spec.ClusterSpec;
import dev.slipway.cluster.spec.Etcd;
import dev.slipway.cluster.spec.Host;
import dev.slipway.cluster.spec.Network;
import dev.slipway.cluster.spec.Role;
import dev.slipway.core.download.Artifact;
import dev.slipway.hosts.fixtures.Fixture;
import dev.slipway.hosts.fixtures.Fixtures;
import dev.slipway.hosts.fixtures.NodeMarks;
import dev.slipway.hosts.observe.EtcdHealth;
import dev.slipway.hosts.observe.Observation;
import dev.slipway.kube.object.KubeObject;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Derives a build's tasks from an observation. It is pure.
 *
 * <p>A new cluster is built all at once: its PKI exists up front, so etcd members and control
 * planes start together, and workers as soon as one API server is ready. On a cluster that serves,
 * hosts with etcd or a control plane change one at a time, those that are down first.
 */
public final class Planner {
  private static final String API = "cluster/api";
  private static final String NODES = "cluster/nodes-ready";
  private static final String DNS = "cluster/dns-answers";

  /** The items that restart etcd or a control plane. */
  private static final Set<String> DISRUPTIVE =
      Set.of(Recipe.CONTROL_PLANE, Recipe.KUBELET, BaseItems.ETCD, BaseItems.CONTAINERD);

  private final Observation seen;
  private final ClusterSpec spec;
  private final Map<String, Task> tasks = new LinkedHashMap<>();

  private Planner(Observation seen) {
    this.seen = seen;
    spec = seen.blueprint().spec();
  }

  public static List<Task> plan(Observation seen) {
    Planner planner = new Planner(seen);
    seen.hosts().values().forEach(planner::planHost);
    planner.planCluster();
    if (seen.serving().isEmpty()) {
      planner.startTogether();
    } else {
      planner.changeInTurn();
    }
    return planner.tasks();
  }

  private void planHost(Observation.HostState state) {
    Host host = state.host();
    for (Item item : state.missing()) {
      List<String> needs =
          new ArrayList<>(
              state.recipe().before(item).stream().map(other -> id(host, other)).toList());
      for (Artifact artifact : item.downloads()) {
        needs.add(
            add(
                id(host, "fetch:" + artifact.fileName()),
                host.name(),
                "Fetch " + artifact.fileName(),
                new Task.Work.Stage(host, artifact),
                List.of()));
      }
      if (item.id().startsWith("script-cluster-")) {
        needs.add(NODES);
      } else if (item.id().startsWith("script-post-")) {
        needs.addAll(List.of(NODES, DNS));
      }
      add(
          id(host, item.id()),
          host.name(),
          item.description(),
          new Task.Work.Converge(host, item),
          needs);
    }
    if (EtcdHealth.appliesTo(host, spec)) {
      add(
          id(host, "etcd-ready"),
          host.name(),
          "Check etcd",
          new Task.Work.AwaitEtcd(host),
          ofEtcd(host));
    }
    if (host.has(Role.CONTROL_PLANE)) {
      add(
          id(host, "api-ready"),
          host.name(),
          "Check the API server",
          new Task.Work.AwaitServer(host),
          DISRUPTIVE.stream().sorted().map(item -> id(host, item)).toList());
      need(id(host, Recipe.CONTROLLERS), List.of(id(host, "api-ready")));
      add(
          id(host, "controllers-ready"),
          host.name(),
          "Check the controllers",
          new Task.Work.AwaitControllers(host),
          List.of(id(host, "api-ready"), id(host, Recipe.CONTROLLERS)));
    }
    if (host.isNode()) {
      planNode(state);
    }
  }

  private void planNode(Observation.HostState state) {
    Host host = state.host();
    KubeObject node = seen.state().nodes().get(host.name());
    // Before its role exists, the bridge's service would only keep asking.
    need(id(host, BaseItems.BRIDGE), List.of(API, "cluster/bridge"));
    if (!host.has(Role.CONTROL_PLANE)) {
      // A kubelet that finds no API server backs off, and would then join later than it could.
      need(id(host, Recipe.KUBELET), List.of(API));
      need(id(host, BaseItems.HAPROXY), List.of(API));
    }
    if (node != null && !state.holding().contains(Recipe.KUBELET)) {
      add(
          id(host, "kubelet-ready"),
          host.name(),
          "Check the kubelet",
          new Task.Work.AwaitKubelet(host),
          List.of(id(host, Recipe.KUBELET)));
    }
    if (node == null && !seen.serving().isEmpty() && state.holding().contains(Recipe.KUBELET)) {
      add(
          id(host, "register"),
          host.name(),
          "Restart the kubelet, whose Node is gone",
          new Task.Work.Register(host),
          List.of(id(host, Recipe.CREDENTIAL)));
    }
    if (node == null || NodeMarks.patch(node, host).isPresent()) {
      add(
          id(host, "marks"),
          host.name(),
          "Set the Node's labels and taints",
          new Task.Work.Mark(host),
          List.of(API, id(host, Recipe.KUBELET), id(host, "register")));
    }
  }

  /** A new member has no quorum before the others run. */
  private List<String> ofEtcd(Host host) {
    return (seen.serving().isEmpty() ? spec.etcdHosts() : List.of(host))
        .stream().map(member -> id(member, BaseItems.ETCD)).toList();
  }

  private void planCluster() {
    add(API, spec.name(), "Reach the API", new Task.Work.AwaitAnyServer(), List.of());
    for (Fixture fixture : seen.missingFixtures()) {
      List<String> needs = new ArrayList<>(List.of(API));
      if (fixture.id().equals(Fixtures.KUBE_PROXY) || fixture.id().equals(Fixtures.RECORDS)) {
        // These run kubeadm on whichever control plane serves.
        needs.add("cluster/" + Fixtures.ADMINS);
        controlPlanes()
            .forEach(
                host ->
                    needs.addAll(List.of(id(host, Recipe.CONFIG), id(host, BaseItems.KUBECTL))));
      }
      if (fixture.id().equals(Fixtures.RECORDS)) {
        controlPlanes().forEach(host -> needs.add(id(host, "marks")));
      }
      add(
          "cluster/" + fixture.id(),
          spec.name(),
          fixture.description(),
          new Task.Work.Install(fixture),
          needs);
    }
    List<String> installed =
        tasks.keySet().stream()
            .filter(id -> !id.contains("/script-cluster-") && !id.contains("/script-post-"))
            .toList();
    add(
        NODES,
        spec.name(),
        "Check that the nodes are Ready",
        new Task.Work.AwaitNodes(),
        installed);
    if (spec.network().plugin() != Network.Plugin.NONE) {
      add(
          DNS,
          spec.name(),
          "Check that cluster DNS answers",
          new Task.Work.AwaitDns(),
          List.of(NODES));
    }
  }

  /** An API server that finds no etcd gives up, and the kubelet then pauses before its next try. */
  private void startTogether() {
    List<String> etcd = new ArrayList<>();
    for (Host member : spec.etcdHosts()) {
      etcd.addAll(
          spec.etcd().type() == Etcd.Type.SERVICE
              ? List.of(id(member, "etcd-ready"))
              : List.of(id(member, BaseItems.IMAGES), id(member, Recipe.CONTROL_PLANE)));
    }
    for (Host host : controlPlanes()) {
      need(id(host, Recipe.KUBELET), etcd);
      need(API, List.of(id(host, Recipe.CONTROL_PLANE), id(host, Recipe.KUBELET)));
    }
  }

  private void changeInTurn() {
    List<String> previous = List.of();
    for (Host host : inTurn()) {
      List<String> disruptive =
          DISRUPTIVE.stream().map(item -> id(host, item)).filter(tasks::containsKey).toList();
      for (String id : disruptive) {
        need(id, previous);
      }
      need(id(host, Recipe.CONTROLLERS), previous);
      // Even a host that does not change must be well before the next one is taken down.
      previous = Stream.concat(previous.stream(), checksOf(host).stream()).toList();
    }
    // The API server that answered at first may be among those that restart.
    need(API, previous);
  }

  private static List<String> checksOf(Host host) {
    List<String> checks =
        new ArrayList<>(
            List.of(id(host, "etcd-ready"), id(host, "api-ready"), id(host, "controllers-ready")));
    // On any other host the kubelet restarts with the workers', after all of these.
    if (host.has(Role.CONTROL_PLANE)) {
      checks.add(id(host, "kubelet-ready"));
    }
    return checks;
  }

  private List<Host> inTurn() {
    return spec.hosts().stream()
        .filter(host -> host.has(Role.CONTROL_PLANE) || spec.etcdHosts().contains(host))
        .sorted(Comparator.comparing(this::isUp))
        .toList();
  }

  private boolean isUp(Host host) {
    return !requireNonNull(seen.hosts().get(host.name())).etcdDown()
        && (!host.has(Role.CONTROL_PLANE) || seen.serving().contains(host.name()));
  }

  private List<Host> controlPlanes() {
    return spec.hostsIn(Role.CONTROL_PLANE);
  }

  private String add(
      String id, String subject, String description, Task.Work work, List<String> needs) {
    tasks.put(id, new Task(id, subject, description, needs, work));
    return id;
  }

  private void need(String id, List<String> more) {
    tasks.computeIfPresent(
        id,
        (_, task) ->
            new Task(
                id,
                task.subject(),
                task.description(),
                Stream.concat(task.needs().stream(), more.stream()).toList(),
                task.work()));
  }

  /** Needs were named freely. Those that are true already have no task, and are dropped here. */
  private List<Task> tasks() {
    return tasks.values().stream()
        .map(
            task ->
                new Task(
                    task.id(),
                    task.subject(),
                    task.description(),
                    task.needs().stream().filter(tasks::containsKey).distinct().toList(),
                    task.work()))
        .toList();
  }

  private static String id(Host host, String what) {
    return "host/" + host.name() + "/" + what;
  }
}
