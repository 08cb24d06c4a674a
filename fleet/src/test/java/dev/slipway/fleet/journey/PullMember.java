package dev.slipway.fleet.journey;

import static dev.slipway.fleet.journey.Fleet.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.core.finding.Finding;
import dev.slipway.core.plan.Plan;
import dev.slipway.core.plan.Progress;
import dev.slipway.doctor.way.Way;
import dev.slipway.fleet.admit.ClusterInfo;
import dev.slipway.fleet.admit.JoinToken;
import dev.slipway.fleet.admit.JoinTokens;
import dev.slipway.fleet.agent.Agent;
import dev.slipway.fleet.agent.AgentSecret;
import dev.slipway.fleet.api.FleetResources;
import dev.slipway.fleet.api.Marks;
import dev.slipway.fleet.api.cluster.Cluster;
import dev.slipway.fleet.join.Join;
import dev.slipway.fleet.register.AgentInstall;
import dev.slipway.fleet.register.HubAddress;
import dev.slipway.fleet.register.Register;
import dev.slipway.fleet.register.Registration;
import dev.slipway.kube.client.Endpoint;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.client.Query;
import dev.slipway.kube.object.Condition;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.testing.Server;
import dev.slipway.testing.Servers;
import dev.slipway.testing.TcpRelay;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * Turns one of a fleet's members into a pull member, whose agent runs in this process. Register it
 * after the fleet, with {@code @Order}. Each test ends with the agent running and both its ways
 * open.
 */
final class PullMember implements BeforeAllCallback, AfterEachCallback, AfterAllCallback {
  private final Fleet fleet;
  private final String name;
  private TcpRelay toHub;
  private TcpRelay toMember;
  private ClusterInfo info;
  private Agent agent;

  PullMember(Fleet fleet, String name) {
    this.fleet = fleet;
    this.name = name;
  }

  @Override
  public void beforeAll(ExtensionContext context) throws InterruptedException {
    Server hub = Servers.hub("hub");
    toHub = new TcpRelay(hub);
    toMember = new TcpRelay(Servers.bare(name));
    info = new ClusterInfo(hub.url(), hub.authorityPem());
    info.publish(fleet.hub());
    fleet.unjoin(name, false);
    startAgent();
    register();
  }

  @Override
  public void afterEach(ExtensionContext context) throws InterruptedException {
    toHub.restore();
    toMember.restore();
    fleet.startControllers();
    startAgent();
    awaitReady();
  }

  @Override
  public void afterAll(ExtensionContext context) {
    stopAgent();
    toHub.close();
    toMember.close();
    new AgentInstall(fleet.member(name)).remove();
  }

  /** The agent's way to the hub, to cut or freeze. */
  TcpRelay toHub() {
    return toHub;
  }

  /** The agent's way to its own cluster. */
  TcpRelay toMember() {
    return toMember;
  }

  void startAgent() {
    startAgent(Way.REAL);
  }

  void startAgent(Way way) {
    if (agent == null) {
      Endpoint member = fleet.member(name).endpoint();
      agent =
          new Agent(
                  new KubeClient(
                      Endpoint.of(toMember.url(), member.authorityPem(), member.credentials())),
                  "test",
                  way)
              .start();
    }
  }

  void stopAgent() {
    if (agent != null) {
      agent.close();
      agent = null;
    }
  }

  void register() throws InterruptedException {
    assertThat(register(name, name, token(""), toHub.url())).isEmpty();
  }

  /** Registers any member's server under any name, and returns the findings. */
  List<Finding> register(String server, String as, JoinToken token, String hubForAgent)
      throws InterruptedException {
    Join.Request request =
        new Join.Request(as, "", as.replace("member", "region"), List.of(), Map.of());
    Registration asked =
        new Registration(
            request,
            new HubAddress(info.server()),
            new HubAddress(hubForAgent),
            "",
            Optional.of(token),
            info.hashes(),
            Registration.USUAL_LIFETIME,
            "",
            true);
    Register register = new Register(fleet.member(server), asked, Way.REAL);
    return Plan.of(register.plan()).run(Progress.SILENT, register).findings();
  }

  /** One that the hub takes already; for any free name if that is "". */
  JoinToken token(String cluster) {
    JoinTokens tokens = new JoinTokens(fleet.hub());
    JoinToken token = tokens.create(Duration.ZERO, cluster, "");
    eventually(() -> assertThat(tokens.prove(token)).isEmpty());
    return token;
  }

  /** The one Work that the test has caused. */
  KubeObject work() {
    return fleet.hub().list(FleetResources.WORKS, Query.in(Marks.executionNamespace(name))).stream()
        .filter(
            work ->
                work.annotation("resourcebinding.karmada.io/namespace").equals(fleet.namespace()))
        .findFirst()
        .orElseThrow(AssertionError::new);
  }

  AgentSecret secret() {
    return AgentSecret.read(fleet.member(name)).orElseThrow();
  }

  Cluster cluster() {
    return Cluster.of(fleet.get("hub", FleetResources.MEMBERS, name));
  }

  void awaitReady() {
    eventually(() -> assertThat(cluster().ready()).isTrue());
  }

  void awaitNotReady(String words) {
    eventually(
        () ->
            assertThat(Condition.find(cluster().object(), "Ready"))
                .hasValueSatisfying(
                    ready -> {
                      assertThat(ready.holds()).isFalse();
                      assertThat(ready.message()).contains(words);
                    }));
  }
}
