package dev.slipway.fleet.journey;

import static dev.slipway.fleet.journey.Fleet.DEPLOYMENTS;
import static dev.slipway.fleet.journey.Fleet.eventually;
import static dev.slipway.fleet.journey.Samples.configMap;
import static dev.slipway.fleet.journey.Samples.deployment;
import static dev.slipway.fleet.journey.Samples.on;
import static dev.slipway.fleet.journey.Samples.policy;
import static dev.slipway.fleet.journey.Samples.policyFor;
import static dev.slipway.fleet.steer.Steering.Expectation.ANY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slipway.core.json.Json;
import dev.slipway.fleet.api.Marks;
import dev.slipway.fleet.rollout.Order;
import dev.slipway.fleet.rollout.Phase;
import dev.slipway.fleet.steer.Steering;
import dev.slipway.kube.client.Query;
import dev.slipway.kube.object.Condition;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Changes go stage by stage. The test plays the members' Deployment controllers. */
class RolloutTest {
  @RegisterExtension static final Fleet FLEET = new Fleet();

  private static final Web WEB = new Web(FLEET);
  private static final String CANARY = "{name: canary, clusterAffinity: {clusterNames: [member1]}}";
  private static final String GATED =
      "rollout: {stages: [" + CANARY + ", {name: prod, gate: Manual, maxConcurrent: 1}]}";

  @Test
  void aChangeGoesStageByStageThroughARestartWhileScalingDoesNotWait() throws InterruptedException {
    FLEET.apply(
        web(1, 1)
            + policy("p", GATED, "propagateDeps: true")
            + configMap("conf-1", "a: b")
            + configMap("conf-2", "a: c"));
    WEB.settle("1,1,1");
    String untouched = FLEET.get("member2", DEPLOYMENTS, "web").resourceVersion();

    FLEET.apply(web(2, 1));
    WEB.awaitImages("2,1,1");
    FLEET.report("member1", "web", true);
    WEB.awaitPhase(Phase.AWAITING_PROMOTION);
    assertThat(FLEET.get("member2", DEPLOYMENTS, "web").resourceVersion()).isEqualTo(untouched);
    eventually(
        () -> assertThat(Json.number(template().status().path("updatedReplicas"))).isEqualTo(1));
    assertThat(Json.number(template().status().path("observedGeneration")))
        .isLessThan(template().generation());
    assertThat(FLEET.why("deploy", "web").notes())
        .anyMatch(note -> note.contains("member2 and member3 at revision 1"));

    FLEET.stopControllers();
    FLEET.apply(web(2, 3));
    FLEET.startControllers();
    FLEET.awaitReplicas("web", "3,3,3");
    assertThat(WEB.images()).isEqualTo("2,1,1");
    WEB.awaitPhase(Phase.PROGRESSING);
    FLEET.report("member1", "web", true);
    WEB.awaitPhase(Phase.AWAITING_PROMOTION);
    assertThatThrownBy(
            () -> WEB.steering().give(new Order.Promote(), new Steering.Expectation(1, "")))
        .hasMessageContaining("at revision 2, not 1");

    WEB.steering().give(new Order.Promote(), new Steering.Expectation(2, "prod"));
    WEB.awaitImages("2,2,1");
    assertThat(FLEET.holders(Resource.CONFIG_MAPS, "conf-1")).isEqualTo(Fleet.MEMBERS);
    FLEET.report("member2", "web", true);
    WEB.settle("2,2,2");
    FLEET.awaitHolders(Resource.CONFIG_MAPS, "conf-1");
    eventually(
        () ->
            assertThat(Json.number(template().status().path("observedGeneration")))
                .isEqualTo(template().generation()));

    WEB.steering().give(new Order.Undo(), ANY);
    WEB.awaitImages("1,1,1");
    FLEET.awaitHolders(Resource.CONFIG_MAPS, "conf-1", "member1", "member2", "member3");
    assertThat(revisions()).hasSize(2);
    FLEET.delete(DEPLOYMENTS, "web");
    WEB.awaitImages("-,-,-");
    eventually(() -> assertThat(revisions()).isEmpty());
  }

  @Test
  void aBadChangeIsRolledBackAndTheTemplateSaysSoButIsNotEdited() {
    FLEET.apply(
        web(1, 1)
            + policy(
                "p",
                "rollout: {autoRollback: true, progressDeadlineSeconds: 1, stages: ["
                    + CANARY
                    + "]}"));
    WEB.settle("1,1,1");
    FLEET.apply(web(2, 1));
    long edited = template().generation();
    FLEET.awaitEvent("RolloutRollingBack", "member1 was not healthy within 1 s");
    WEB.awaitImages("1,1,1");
    FLEET.report("member1", "web", true);
    WEB.awaitPhase(Phase.ROLLED_BACK);
    eventually(
        () ->
            assertThat(Condition.find(template(), "Progressing").orElseThrow())
                .returns("ProgressDeadlineExceeded", Condition::reason)
                .extracting(Condition::message)
                .asString()
                .contains("was rolled back"));
    assertThat(Web.imageOf(template())).isEqualTo("2");
    assertThat(template().generation()).isEqualTo(edited);

    FLEET.apply(web(2, 4));
    FLEET.awaitReplicas("web", "4,4,4");
    assertThat(WEB.images()).isEqualTo("1,1,1");

    FLEET.apply(policy("p", "priority: 1"));
    WEB.awaitImages("2,2,2");
    eventually(
        () ->
            assertThat(FLEET.binding("web-deployment").status().conditions())
                .map(Condition::type)
                .doesNotContain("RolledOut"));
    eventually(() -> assertThat(revisions()).isEmpty());
  }

  @Test
  void anOverrideOfASecretIsStagedAndASuspendedMemberCanBeSkipped() {
    String secrets = "{apiVersion: v1, kind: Secret}";
    String rollout =
        "rollout: {stages: [{name: canary, soakSeconds: 1, clusterAffinity: {clusterNames: [member1]}}], maxConcurrent: 1}";
    FLEET.apply(
        "{apiVersion: v1, kind: Secret, metadata: {name: key}, data: {k: b2xk}}\n"
            + policyFor(secrets, "p", rollout));
    FLEET.awaitCondition("key-secret", "RolledOut", "Complete");
    FLEET.apply(
        policyFor(
            secrets,
            "p",
            rollout,
            "suspension: {dispatchingOnClusters: {clusterNames: [member1]}}"));
    eventually(() -> assertThat(FLEET.binding("key-secret").spec().suspension()).isNotNull());
    FLEET.apply(
        Samples.ofPolicyGroup(
            "OverridePolicy",
            secrets,
            "o",
            "overrideRules: [{overriders: {plaintext: [{path: /data/k, operator: replace, value: bmV3}]}}]"));
    FLEET.awaitCondition("key-secret", "RolledOut", "AwaitingMembers");
    assertThat(keys()).containsOnly("b2xk");
    assertThat(FLEET.binding("key-secret").object().json().toString())
        .doesNotContain("b2xk", "bmV3");

    new Steering(FLEET.hub(), "secret", FLEET.namespace(), "key").give(new Order.Promote(), ANY);
    FLEET.awaitCondition("key-secret", "RolledOut", "Complete");
    assertThat(keys()).containsExactly("b2xk", "bmV3", "bmV3");
    FLEET.apply(policyFor(secrets, "p", rollout));
    eventually(() -> assertThat(keys()).containsOnly("bmV3"));
  }

  @Test
  void whatTheHubNeverStoredIsLeftAloneUntilItsTurn() throws InterruptedException {
    FLEET.apply(web(1, 1) + policy("p", "priority: 1"));
    WEB.awaitImages("1,1,1");
    assertThat(revisions()).isEmpty();
    FLEET.stopControllers();
    FLEET.apply(web(2, 1) + policy("p", GATED));
    FLEET.startControllers();
    WEB.awaitImages("2,1,1");
    FLEET.awaitMessage("web-deployment", "member2", "left as it is");
    assertThatThrownBy(() -> WEB.steering().give(new Order.Undo(), ANY))
        .hasMessageContaining("no earlier revision");
    WEB.steering().give(new Order.Finish(), ANY);
    WEB.settle("2,2,2");
  }

  @Test
  void aClusterThatIsAddedMidwayGetsTheRevisionOfItsStage() {
    FLEET.apply(web(1, 1) + policy("p", GATED, on("member1, member2")));
    WEB.settle("1,1,-");
    FLEET.apply(web(2, 1));
    WEB.awaitImages("2,1,-");
    FLEET.apply(policy("p", GATED));
    WEB.awaitImages("2,1,1");
    FLEET.apply(web(1, 1));
    WEB.settle("1,1,1");
  }

  @Test
  void aConfigMapThatIsPrunedFromTheHubStaysWhileTheOldRevisionRuns() throws InterruptedException {
    FLEET.apply(
        web(1, 1) + policy("p", GATED, "propagateDeps: true") + configMap("conf-1", "a: b"));
    WEB.settle("1,1,1");
    FLEET.awaitHolders(Resource.CONFIG_MAPS, "conf-1", "member1", "member2", "member3");
    FLEET.stopControllers();
    FLEET.apply(web(2, 1) + configMap("conf-2", "a: c"));
    FLEET.delete(Resource.CONFIG_MAPS, "conf-1");
    FLEET.startControllers();
    WEB.awaitImages("2,1,1");
    FLEET.report("member1", "web", true);
    WEB.awaitPhase(Phase.AWAITING_PROMOTION);
    eventually(() -> assertThat(FLEET.binding("conf-1-configmap").object().terminating()).isTrue());
    assertThat(FLEET.holders(Resource.CONFIG_MAPS, "conf-1")).isEqualTo(Fleet.MEMBERS);

    WEB.steering().give(new Order.Finish(), ANY);
    WEB.settle("2,2,2");
    FLEET.awaitHolders(Resource.CONFIG_MAPS, "conf-1");
  }

  private static String web(int version, int replicas) {
    return deployment(
            "web",
            replicas,
            "volumes: [{name: conf, configMap: {name: conf-%d}}]".formatted(version))
        .replace("app:1", "app:" + version);
  }

  private static KubeObject template() {
    return FLEET.get("hub", DEPLOYMENTS, "web");
  }

  private static List<String> keys() {
    return Fleet.MEMBERS.stream()
        .map(member -> Json.text(FLEET.get(member, Resource.SECRETS, "key").json().at("/data/k")))
        .toList();
  }

  private static List<KubeObject> revisions() {
    return FLEET.hub().list(Resource.SECRETS, Query.in(Marks.SYSTEM_NAMESPACE)).stream()
        .filter(
            secret ->
                secret
                    .annotation("slipway.dev/revision-of")
                    .contains('"' + FLEET.namespace() + '"'))
        .toList();
  }
}
