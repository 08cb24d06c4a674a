package dev.slipway.components.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.slipway.components.stack.ChartSource;
import dev.slipway.components.stack.Component;
import dev.slipway.components.stack.Stack;
import dev.slipway.components.stack.Unit;
import dev.slipway.core.download.Downloader;
import dev.slipway.core.plan.Progress;
import dev.slipway.core.plan.StepResult;
import dev.slipway.core.yaml.Yaml;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.client.Query;
import dev.slipway.kube.config.Kubeconfig;
import dev.slipway.kube.helm.Helm;
import dev.slipway.kube.helm.Revision;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import dev.slipway.simulator.Simulator;
import dev.slipway.testing.Server;
import dev.slipway.testing.Servers;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** A real control plane with simulated nodes, real Helm, and a stack of one test's own. */
final class Bench {
  static final Server SERVER = Servers.member("engine");
  static final KubeClient CLIENT = new KubeClient(Kubeconfig.read(SERVER.kubeconfig()).endpoint());
  static final Duration PATIENCE = Duration.ofMinutes(3);
  private static final Path CHARTS =
      Path.of(System.getProperty("slipway.root"), "components/src/test/resources/charts");

  static {
    var _ = Simulator.start(CLIENT, "engine");
    await()
        .pollInSameThread()
        .atMost(PATIENCE)
        .until(
            () ->
                CLIENT.list(Resource.NODES, Query.ALL).stream()
                        .filter(node -> node.spec().path("taints").isEmpty())
                        .count()
                    == Simulator.NODES);
    CLIENT.apply(
        Yaml.parse(
                "{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: plain}, provisioner: example.com/plain}")
            .asObject());
  }

  final List<String> ended = new ArrayList<>();
  private final String name;
  private final Downloader downloader;
  Choices choices = Choices.NONE;
  String owner;

  /** The name serves as the stack's owner and as its namespace. */
  Bench(String name, Path folder) {
    this.name = name;
    owner = name;
    downloader =
        new Downloader(
            Map.of(
                "XDG_CACHE_HOME",
                folder + "/cache",
                "SLIPWAY_MIRROR",
                "file://" + folder + "/mirror"));
  }

  Component app(String component, String values, String... needs) {
    return of(component, new ChartSource.Local(CHARTS.resolve("app")), values, needs);
  }

  Component kinds(String component) {
    return of(component, new ChartSource.Local(CHARTS.resolve("kinds")), "{}");
  }

  Component objects(String component, String yaml) {
    return of(
        component,
        new ChartSource.Objects(Yaml.parseAll(yaml).stream().map(JsonNode::asObject).toList()),
        "{}");
  }

  Component of(String component, ChartSource source, String values, String... needs) {
    return new Component(
        component,
        List.of(needs),
        List.of(new Unit(key(component), source, Yaml.parse(values).asObject(), List.of())),
        List.of(),
        null);
  }

  Key key(String object) {
    return new Key(name, object);
  }

  Workshop workshop() {
    return new Workshop(new Helm(Servers.helm()), downloader);
  }

  Proposal plan(Component... components) throws InterruptedException {
    try (Workshop workshop = workshop()) {
      return new Engine(CLIENT, workshop)
          .propose(new Stack(owner, List.of(components)), choices, List.of());
    }
  }

  Outcome attempt(Component... components) throws InterruptedException {
    ended.clear();
    try (Workshop workshop = workshop()) {
      Engine engine = new Engine(CLIENT, workshop);
      return engine.apply(
          engine.propose(new Stack(owner, List.of(components)), choices, List.of()),
          new Progress() {
            @Override
            public void ended(StepResult result) {
              if (result.state() == StepResult.State.DONE) {
                ended.add(result.step().id().replace(name + "/", ""));
              }
            }
          });
    }
  }

  /** Applies, and proves that nothing is left to do. */
  void apply(Component... components) throws InterruptedException {
    Outcome outcome = attempt(components);
    assertThat(outcome.succeeded()).as(outcome.toString()).isTrue();
    assertThat(plan(components).changes()).isEmpty();
  }

  Optional<KubeObject> get(Resource resource, String object) {
    return CLIENT.get(resource, key(object));
  }

  Revision revision(String release) {
    return Revision.latest(CLIENT, key(release)).orElseThrow();
  }
}
