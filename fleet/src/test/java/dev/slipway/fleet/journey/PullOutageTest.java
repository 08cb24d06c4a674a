package dev.slipway.fleet.journey;

import static dev.slipway.fleet.journey.Fleet.DEPLOYMENTS;
import static dev.slipway.fleet.journey.Fleet.eventually;
import static dev.slipway.fleet.journey.Samples.deployment;
import static dev.slipway.fleet.journey.Samples.on;
import static dev.slipway.fleet.journey.Samples.policy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slipway.core.finding.Finding;
import dev.slipway.core.json.Json;
import dev.slipway.core.pki.Identity;
import dev.slipway.core.plan.Diagnoser;
import dev.slipway.core.plan.Plan;
import dev.slipway.core.plan.Progress;
import dev.slipway.core.yaml.Yaml;
import dev.slipway.doctor.Doctor;
import dev.slipway.doctor.way.Way;
import dev.slipway.fleet.agent.AgentSecret;
import dev.slipway.fleet.api.FleetResources;
import dev.slipway.fleet.api.Marks;
import dev.slipway.fleet.api.work.Health;
import dev.slipway.fleet.doctor.Examination;
import dev.slipway.fleet.doctor.HubDoctor;
import dev.slipway.fleet.join.Unjoin;
import dev.slipway.fleet.member.AgentState;
import dev.slipway.fleet.member.Agents;
import dev.slipway.fleet.register.Unregister;
import dev.slipway.kube.client.Credentials;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.client.Query;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import dev.slipway.testing.Servers;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What happens to a pull member when its agent, its cluster or its registration is lost. */
@Tag("long")
class PullOutageTest {
  @RegisterExtension
  @Order(1)
  static final Fleet FLEET = new Fleet();

  @RegisterExtension
  @Order(2)
  static final PullMember PULL = new PullMember(FLEET, "member3");

  @Test
  void aSilentAgentsWordStopsCountingAndItsOldOrdersAreJudgedAgain() throws InterruptedException {
    String copy = runHealthy();
    PULL.toHub().cut();
    FLEET.delete(DEPLOYMENTS, "web");

    PULL.awaitNotReady("gone silent");
    FLEET.awaitMessage("web-deployment", "member3", "gone silent");
    assertThat(FLEET.binding("web-deployment").status().aggregatedStatus())
        .noneMatch(it -> it.health() == Health.HEALTHY);
    assertThat(diagnosis("hub")).contains("member-agent-silent");
    eventually(() -> assertThat(diagnosis("member3")).contains("agent-cannot-reach-hub"));

    FLEET.apply(
        deployment("web", 3)
            + policy(
                "p",
                "placement: {clusterAffinity: {clusterNames: [member3]}, clusterTolerations: [{operator: Exists}]}"));
    eventually(() -> assertThat(FLEET.binding("web-deployment").object().terminating()).isFalse());
    PULL.toHub().restore();
    FLEET.awaitReplicas("web", "-,-,3");
    assertThat(copyId()).isEqualTo(copy);
  }

  @Test
  void theLastWordOfAnAgentThatDiedWhileTheHubWasDownDeletesNothing() throws InterruptedException {
    FLEET.apply(deployment("web", 1) + policy("p", on("member1")));
    FLEET.awaitReplicas("web", "1,-,-");
    FLEET.report("member1", "web", true);
    eventually(
        () ->
            assertThat(FLEET.binding("web-deployment").status().aggregatedStatus())
                .anyMatch(it -> it.health() == Health.HEALTHY));
    FLEET.apply(policy("p", on("member3")));
    FLEET.awaitReplicas("web", "1,-,1");

    FLEET.stopControllers();
    FLEET.report("member3", "web", true);
    eventually(
        () ->
            assertThat(PULL.work().status().findValuesAsString("health"))
                .containsExactly("Healthy"));
    PULL.stopAgent();
    FLEET.startControllers();
    FLEET.awaitMessage("web-deployment", "member3", "gone silent");
    assertThat(FLEET.replicas("web")).isEqualTo("1,-,1");
    new AgentState(AgentState.VERSION, "", "test", null, Instant.EPOCH)
        .write(FLEET.member("member3"));
    assertThat(diagnosis("member3")).contains("agent-not-running");

    PULL.startAgent();
    FLEET.awaitReplicas("web", "-,-,1");
  }

  @Test
  void aWorkThatGoesUnansweredDoesNotHoldUpTheOthersStatus() {
    FLEET.apply(deployment("web", 1) + policy("p", on("member1, member3")));
    FLEET.awaitCondition("web-deployment", "FullyApplied", "FullyAppliedSuccess");
    Key work = PULL.work().key();
    FLEET
        .hub()
        .merge(
            FleetResources.WORKS, work, Yaml.parse("metadata: {finalizers: [example.com/hold]}"));
    FLEET.hub().delete(FleetResources.WORKS, work);
    FLEET.apply(deployment("web", 2));
    FLEET.awaitMessage("web-deployment", "member3", "has not answered");
    FLEET.hub().merge(FleetResources.WORKS, work, Yaml.parse("metadata: {finalizers: null}"));
    FLEET.awaitReplicas("web", "2,-,2");
  }

  @Test
  void aClusterThatIsRemovedByForceTakesItsAgentsRightsAlong() throws InterruptedException {
    Identity identity = PULL.secret().identity();
    FLEET.stopControllers();
    FLEET.patch("hub", FleetResources.MEMBERS, "member3", "", "metadata: {finalizers: null}");
    FLEET.delete(FleetResources.MEMBERS, "member3");
    FLEET.startControllers();
    awaitRefusal(identity);
    PULL.register();
  }

  @Test
  void anAgentSaysThatItsClusterIsFrozen() {
    runHealthy();
    PULL.toMember().freeze();

    PULL.awaitNotReady("Its agent cannot reach");
    eventually(
        () ->
            assertThat(
                    Json.number(
                        FLEET.get("hub", DEPLOYMENTS, "web").status().path("readyReplicas")))
                .isZero());

    PULL.toMember().restore();
    FLEET.apply(deployment("web", 2));
    FLEET.awaitReplicas("web", "-,-,2");
  }

  @Test
  void theLossOfItsNamespaceOnTheHubDeletesNothing() {
    String copy = runHealthy();
    KubeObject namespace =
        FLEET.get("hub", Resource.NAMESPACES, Marks.executionNamespace("member3"));

    FLEET.hub().delete(Resource.NAMESPACES, namespace);
    eventually(
        () ->
            assertThat(FLEET.get("hub", Resource.NAMESPACES, namespace.name()).uid())
                .isNotEqualTo(namespace.uid()));
    FLEET.apply(deployment("web", 2));

    FLEET.awaitReplicas("web", "-,-,2");
    assertThat(copyId()).isEqualTo(copy);
  }

  @Test
  void aWrongAddressIsNamedAndTakenBack() throws InterruptedException {
    // Another cluster's server stands for the hub's host.
    List<Finding> findings =
        PULL.register("member3", "member3", PULL.token(""), Servers.bare("member1").url());

    assertThat(findings)
        .extracting(Finding::code)
        .containsExactlyInAnyOrder("agent-cannot-reach-hub", "agent-address-restored");
    assertThat(findings)
        .filteredOn(Finding::isError)
        .allSatisfy(it -> assertThat(it.message()).contains("certificate"));
    assertThat(PULL.secret().route().server()).isEqualTo(PULL.toHub().url());
  }

  @Test
  void aLostKeyIsReplacedOnlyByATokenForThatNameAndTheOldOneLosesItsRights()
      throws InterruptedException {
    Identity old = PULL.secret().identity();
    FLEET.member("member3").delete(Resource.SECRETS, Agents.HOME);

    assertThat(PULL.register("member3", "member3", PULL.token(""), PULL.toHub().url()))
        .extracting(Finding::code)
        .containsExactly("cluster-name-taken");
    assertThat(PULL.register("member3", "member3", PULL.token("member3"), PULL.toHub().url()))
        .isEmpty();

    awaitRefusal(old);
  }

  @Test
  void unregisteringLeavesTheWorkloadsUnlessToldOtherwise() throws InterruptedException {
    String copy = runHealthy();

    unregister(false);
    assertThat(AgentSecret.read(FLEET.member("member3"))).isEmpty();
    assertThat(copyId()).isEqualTo(copy);

    PULL.register();
    FLEET.apply(deployment("web", 2));
    FLEET.awaitReplicas("web", "-,-,2");
    assertThat(copyId()).isEqualTo(copy);

    unregister(true);
    assertThat(FLEET.replicas("web")).isEqualTo("-,-,-");
    PULL.register();
  }

  private static void awaitRefusal(Identity old) {
    try (KubeClient former =
        new KubeClient(FLEET.hub().endpoint().as(Credentials.certificate(old)))) {
      eventually(
          () ->
              assertThatThrownBy(
                      () ->
                          former.list(
                              FleetResources.WORKS, Query.in(Marks.executionNamespace("member3"))))
                  .hasMessageContaining("forbidden"));
    }
  }

  private static void unregister(boolean deleteWorkloads) throws InterruptedException {
    Unjoin.Departure departure =
        new Unjoin(FLEET.hub(), Optional.empty()).begin("member3", deleteWorkloads);
    eventually(() -> assertThat(departure.gone()).isTrue());
    assertThat(departure.finish()).extracting(Finding::code).containsExactly("member-agent-left");
    Plan.of(new Unregister(FLEET.member("member3"), "member3").from(FLEET.hub(), false))
        .run(Progress.SILENT, Diagnoser.NONE)
        .throwIfFailed();
  }

  private static String runHealthy() {
    FLEET.apply(deployment("web", 1) + policy("p", on("member3")));
    FLEET.awaitReplicas("web", "-,-,1");
    FLEET.report("member3", "web", true);
    eventually(
        () ->
            assertThat(
                    Json.number(
                        FLEET.get("hub", DEPLOYMENTS, "web").status().path("readyReplicas")))
                .isOne());
    return copyId();
  }

  private static String copyId() {
    return FLEET.get("member3", DEPLOYMENTS, "web").uid();
  }

  private static List<String> diagnosis(String server) throws InterruptedException {
    return new HubDoctor(Doctor.general())
            .diagnose(new Examination(Way.REAL, Set.of()).of(FLEET.member(server).endpoint()))
            .findings()
            .stream()
            .map(Finding::code)
            .toList();
  }
}
