package dev.slipway.fleet.journey;

import static dev.slipway.fleet.journey.Fleet.eventually;
import static dev.slipway.fleet.journey.Samples.deployment;
import static dev.slipway.fleet.journey.Samples.dividedOver;
import static dev.slipway.fleet.journey.Samples.policy;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.fleet.api.FleetResources;
import dev.slipway.fleet.api.cluster.Cluster;
import dev.slipway.fleet.rollout.Phase;
import dev.slipway.fleet.steer.Steering;
import dev.slipway.fleet.taint.Taints;
import dev.slipway.testing.Servers;
import dev.slipway.testing.TcpRelay;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Where rollouts, failover and pull members meet. Member 3 pulls. */
@Tag("long")
class RolloutFailoverTest {
  @RegisterExtension
  @Order(1)
  static final Fleet FLEET = new Fleet();

  @RegisterExtension
  @Order(2)
  static final PullMember PULL = new PullMember(FLEET, "member3");

  private static final Web WEB = new Web(FLEET);
  private static final String FAILOVER =
      "{apiVersion: fleet.slipway.dev/v1alpha1, kind: FleetSettings, metadata: {name: default}, spec: {clusterFailover: {tolerationSeconds: 1}}}\n";

  @AfterEach
  void uncordon() {
    Fleet.MEMBERS.forEach(name -> new Taints(FLEET.hub(), name).uncordon());
  }

  @Test
  void aPullCanaryStopsABadChangeAndLetsAGoodOnePass() throws InterruptedException {
    FLEET.apply(web(1, 1) + policy("p", canary("member3")));
    WEB.settle("1,1,1");

    FLEET.apply(web(2, 1));
    WEB.awaitImages("1,1,2");
    FLEET.stopControllers();
    giveUp("member3");
    FLEET.startControllers();
    FLEET.awaitEvent("RolloutRollingBack", "member3 reports ProgressDeadlineExceeded");
    WEB.awaitImages("1,1,1");
    assertThat(FLEET.get("member1", Fleet.DEPLOYMENTS, "web").generation()).isOne();
    FLEET.patch("member3", Fleet.DEPLOYMENTS, "web", "/status", "status: {conditions: null}");
    FLEET.report("member3", "web", true);
    WEB.awaitPhase(Phase.ROLLED_BACK);

    FLEET.apply(web(3, 1));
    WEB.awaitImages("1,1,3");
    FLEET.report("member3", "web", true);
    WEB.settle("3,3,3");
  }

  @Test
  void theReplicasOfAPullCanaryThatDiesGoOnWithTheStableRevision() {
    FLEET.apply(
        FAILOVER + web(1, 4) + policy("p", canary("member3"), dividedOver("member1, member3")));
    WEB.settle("1,-,1");
    FLEET.apply(web(2, 4));
    WEB.awaitImages("1,-,2");

    PULL.toHub().cut();
    FLEET.awaitReplicas("web", "4,-,2");
    WEB.awaitPhase(Phase.AWAITING_PROMOTION);
    FLEET.apply(web(3, 4));
    FLEET.awaitEvent("RolloutAwaitingPromotion", "Revision 3 is unproven");
    assertThat(WEB.images()).isEqualTo("1,-,2");

    PULL.toHub().restore();
    FLEET.awaitMessage("web-deployment", "member3", "once its replacements run");
    assertThat(WEB.images()).isEqualTo("1,-,2");
    FLEET.report("member1", "web", true);
    WEB.awaitImages("1,-,-");
    WEB.steering().give(new dev.slipway.fleet.rollout.Order.Promote(), Steering.Expectation.ANY);
    WEB.settle("3,-,-");
  }

  @Test
  void aPullMemberThatGainsByADrainGetsTheStableRevisionUntilItsTurn() {
    new Taints(FLEET.hub(), "member3").cordon();
    FLEET.apply(
        web(1, 4)
            + policy(
                "p",
                canary("member1"),
                "placement: {spreadConstraints: [{maxGroups: 2, minGroups: 2}]}"));
    WEB.settle("1,1,-");
    FLEET.apply(web(2, 4));
    WEB.awaitImages("2,1,-");

    new Taints(FLEET.hub(), "member3").uncordon();
    new Taints(FLEET.hub(), "member2").drain();
    WEB.awaitImages("2,1,1");
    FLEET.report("member3", "web", true);
    WEB.awaitImages("2,-,1");
    FLEET.report("member1", "web", true);
    WEB.settle("2,-,2");
  }

  @Test
  void aChangeThatSetsOffApplicationFailoverIsRolledBackAndDoesNotFollowIt() {
    String placement =
        "placement: {clusterAffinity: {clusterNames: [member1, member2]}, spreadConstraints: [{maxGroups: 1}]}";
    String rollout = "rollout: {autoRollback: true}";
    FLEET.apply(web(1, 1) + policy("p", placement, rollout, "propagateDeps: true"));
    WEB.settle("1,-,-");
    FLEET.apply(web(2, 1));
    WEB.awaitImages("2,-,-");
    FLEET.report("member1", "web", false);

    FLEET.apply(
        policy(
            "p",
            placement,
            rollout,
            "propagateDeps: true",
            "failover: {application: {decisionConditions: {tolerationSeconds: 1}}}"));
    FLEET.awaitEvent(
        "RolloutRolledBack", "application failover has taken the workload off member1");
    WEB.awaitImages("2,1,-");
    FLEET.report("member2", "web", true);
    WEB.awaitImages("-,1,-");
  }

  @Test
  void aPushCanaryThatDiesAsItIsChangedCausesNoRollback() {
    FLEET.apply(web(1, 1) + policy("p", canary("member1")));
    WEB.settle("1,1,1");
    try (TcpRelay relay = new TcpRelay(Servers.bare("member1"))) {
      String proved = member1().status().provedAccess();
      FLEET.patch(
          "hub",
          FleetResources.MEMBERS,
          "member1",
          "",
          "spec: {apiEndpoint: '%s'}".formatted(relay.url()));
      eventually(() -> assertThat(member1().status().provedAccess()).isNotEqualTo(proved));
      FLEET.apply(
          web(1, 2)
              + policy(
                  "p",
                  canary("member1")
                      .replace("autoRollback", "progressDeadlineSeconds: 1, autoRollback")));
      FLEET.awaitReplicas("web", "2,2,2");

      relay.cut();
      FLEET.apply(web(2, 2));
      FLEET.awaitMessage("web-deployment", "member1", "not Ready");
      WEB.awaitPhase(Phase.AWAITING_MEMBERS);
      assertThat(WEB.images()).isEqualTo("1,1,1");
    } finally {
      FLEET.join("member1");
    }
  }

  private static Cluster member1() {
    return Cluster.of(FLEET.get("hub", FleetResources.MEMBERS, "member1"));
  }

  private static void giveUp(String member) {
    FLEET.patch(
        member,
        Fleet.DEPLOYMENTS,
        "web",
        "/status",
        "status: {observedGeneration: %d, updatedReplicas: 0, conditions: [{type: Progressing, status: 'False', reason: ProgressDeadlineExceeded}]}"
            .formatted(FLEET.get(member, Fleet.DEPLOYMENTS, "web").generation()));
  }

  private static String canary(String member) {
    return "rollout: {autoRollback: true, stages: [{name: canary, clusterAffinity: {clusterNames: [%s]}}]}"
        .formatted(member);
  }

  private static String web(int version, int replicas) {
    return deployment("web", replicas).replace("app:1", "app:" + version);
  }
}
