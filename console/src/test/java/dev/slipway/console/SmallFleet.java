package dev.slipway.console;

import static org.awaitility.Awaitility.await;

import dev.slipway.console.watch.Viewpoint;
import dev.slipway.core.pki.Subject;
import dev.slipway.core.yaml.Yaml;
import dev.slipway.doctor.way.Way;
import dev.slipway.fleet.Hub;
import dev.slipway.fleet.gateway.Gateway;
import dev.slipway.fleet.install.HubInstall;
import dev.slipway.fleet.join.Join;
import dev.slipway.fleet.join.Unjoin;
import dev.slipway.kube.client.Credentials;
import dev.slipway.kube.client.Endpoint;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.simulator.Simulator;
import dev.slipway.testing.Server;
import dev.slipway.testing.Servers;
import dev.slipway.testing.TcpRelay;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import tools.jackson.databind.node.ObjectNode;

/**
 * A real hub with its controllers and its gateway, and two members: east, whose controllers run
 * pods on simulated nodes, and west, which is an API server only.
 */
final class SmallFleet implements BeforeAllCallback, AfterEachCallback, AfterAllCallback {
  private final Server hubServer = Servers.hub("hub");
  private final Map<String, Server> memberServers =
      Map.of("east", Servers.member("east"), "west", Servers.bare("west"));
  private final Map<String, KubeClient> members = new TreeMap<>();
  private final Deque<AutoCloseable> untilTestEnds = new ArrayDeque<>();

  private KubeClient hub;
  private Hub controllers;
  private Gateway gateway;
  private Simulator simulator;

  @Override
  public void beforeAll(ExtensionContext context) throws InterruptedException {
    hub = adminOf(hubServer);
    memberServers.forEach((name, server) -> members.put(name, adminOf(server)));
    simulator = Simulator.start(member("east"), "east");
    HubInstall.install(hub);
    controllers = Hub.start(hub);
    startGateway();
    members.forEach((name, member) -> new Join(hub, member).run(Join.Request.named(name)));
  }

  @Override
  public void afterEach(ExtensionContext context) throws Exception {
    while (!untilTestEnds.isEmpty()) {
      untilTestEnds.pop().close();
    }
  }

  @Override
  public void afterAll(ExtensionContext context) throws Exception {
    for (AutoCloseable part : Arrays.<AutoCloseable>asList(gateway, controllers, simulator, hub)) {
      if (part != null) {
        part.close();
      }
    }
    members.values().forEach(KubeClient::close);
  }

  Server hubServer() {
    return hubServer;
  }

  KubeClient hub() {
    return hub;
  }

  KubeClient member(String name) {
    return members.get(name);
  }

  /** A third member, which lasts as long as the test and is reached by a cable that can be cut. */
  TcpRelay joinByCable(String name) {
    Server server = Servers.bare(name);
    TcpRelay cable = new TcpRelay(server);
    untilTestEnds.push(cable);
    KubeClient member =
        new KubeClient(
            Endpoint.of(
                cable.url(), server.authorityPem(), Credentials.certificate(server.admin())));
    untilTestEnds.push(member);
    new Join(hub, member).run(Join.Request.named(name));
    untilTestEnds.push(
        () -> {
          cable.restore();
          Unjoin.Departure departure = new Unjoin(hub, Optional.of(member)).begin(name, false);
          await().atMost(Duration.ofMinutes(2)).until(departure::gone);
          departure.finish();
        });
    return cable;
  }

  void startGateway() {
    gateway =
        Gateway.start(
            hub,
            new Gateway.Settings(
                0,
                hubServer
                    .authority()
                    .issue(Subject.server("gateway", List.of(Gateway.NAME)), Duration.ofDays(1)),
                hubServer.authorityPem()));
  }

  void stopGateway() {
    gateway.close();
  }

  /** The address of a console for the hub's administrator. */
  String console() {
    return console(hub.endpoint(), "default");
  }

  String consoleOf(String user, String namespace) {
    return console(
        hub.endpoint()
            .as(
                Credentials.certificate(
                    hubServer.authority().issue(Subject.client(user), Duration.ofDays(1)))),
        namespace);
  }

  String console(Endpoint endpoint, String namespace) {
    KubeClient client = new KubeClient(endpoint);
    untilTestEnds.push(client);
    Console console =
        Console.start(client, new Viewpoint("hub", Set.of(), namespace), Way.of(Map.of()), 0);
    untilTestEnds.push(console);
    return console.url().reveal();
  }

  void stopConsole() throws Exception {
    untilTestEnds.pop().close();
  }

  void apply(String yaml) {
    Yaml.parseAll(yaml).forEach(document -> hub.apply((ObjectNode) document));
  }

  /** A Deployment in a namespace of its own name, on east, with more for its policy's spec. */
  void deploy(String name, int replicas, String image, String more) {
    apply(
        """
        {apiVersion: v1, kind: Namespace, metadata: {name: %1$s}}
        ---
        apiVersion: policy.karmada.io/v1alpha1
        kind: PropagationPolicy
        metadata: {name: to-east, namespace: %1$s}
        spec:
          resourceSelectors: [{apiVersion: apps/v1, kind: Deployment}]
          placement: {clusterAffinity: {clusterNames: [east]}}
          %4$s
        ---
        apiVersion: apps/v1
        kind: Deployment
        metadata: {name: %1$s-web, namespace: %1$s}
        spec:
          replicas: %2$d
          selector: {matchLabels: {app: web}}
          template:
            metadata: {labels: {app: web}}
            spec: {containers: [{name: web, image: "%3$s", resources: {requests: {cpu: 500m}}}]}
        """
            .formatted(name, replicas, image, more));
  }

  /** Lets a user read all that the role view would, in one namespace. */
  void admit(String user, String namespace) {
    apply(
        """
        apiVersion: rbac.authorization.k8s.io/v1
        kind: RoleBinding
        metadata: {name: %1$s, namespace: %2$s}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
        subjects: [{kind: User, name: %1$s}]
        """
            .formatted(user, namespace));
  }

  private static KubeClient adminOf(Server server) {
    return new KubeClient(
        Endpoint.of(server.url(), server.authorityPem(), Credentials.certificate(server.admin())));
  }
}
