package dev.slipway.fleet.kinds;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slipway.core.json.Json;
import dev.slipway.fleet.api.work.BindingStatus.MemberStatus;
import dev.slipway.kube.object.Condition;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.testing.Servers;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The real kubectl reads aggregated statuses from a real server. */
class RolloutTest {
  private static final String DONE = "(?s).*(successfully rolled out|complete).*";
  private static final String AVAILABLE =
      "{observedGeneration: 7, replicas: 2, updatedReplicas: 2, readyReplicas: 2,"
          + " availableReplicas: 2, conditions: [{type: Available, status: 'True',"
          + " lastTransitionTime: '2026-01-01T00:00:00Z'}]}";
  private static final String NO_PODS = "{observedGeneration: 7}";
  private static Sandbox hub;

  @BeforeAll
  static void open() {
    hub = new Sandbox(Servers.bare("member1"), "kinds-rollout");
  }

  @AfterAll
  static void close() {
    hub.close();
  }

  @ParameterizedTest
  @CsvSource({
    "Deployment, {}",
    "StatefulSet, {}",
    "StatefulSet, 'spec: {updateStrategy: {type: RollingUpdate}}'"
  })
  void duplicatedReplicasFinishOnlyWithTheLastMember(String kind, String patch) {
    KubeObject template = hub.create(kind, patch);
    for (String laggard :
        List.of("{}", NO_PODS, AVAILABLE.replace("Generation: 7", "Generation: 6"))) {
      template = hub.aggregate(template, AVAILABLE, laggard);
      assertThat(hub.rollout(template)).as(laggard).startsWith("Waiting");
    }
    template = hub.aggregate(template, AVAILABLE, AVAILABLE);
    assertThat(hub.rollout(template)).matches(DONE);
    assertThat(Json.number(template.status().path("readyReplicas"))).isEqualTo(4);

    List<MemberStatus> old = Samples.members(template, AVAILABLE, AVAILABLE);
    template = hub.aggregate(hub.edit(template, "spec: {minReadySeconds: 1}"), old);
    assertThat(hub.rollout(template)).startsWith("Waiting");
    assertThat(hub.rollout(hub.aggregate(template, AVAILABLE, AVAILABLE))).matches(DONE);
  }

  @Test
  void theGenerationIsTakenBackWhenSumsBeginToMislead() {
    KubeObject template = hub.aggregate(hub.create("Deployment", "{}"), NO_PODS, NO_PODS);
    assertThat(hub.rollout(template)).contains("0 out of 2 new replicas");
    assertThat(hub.rollout(hub.aggregate(template, AVAILABLE, NO_PODS))).startsWith("Waiting");
  }

  @Test
  void aMemberWithoutTheCurrentManifestHoldsTheRollout() {
    KubeObject template = hub.aggregate(hub.create("Deployment", "{}"), AVAILABLE);
    MemberStatus done = Samples.says("m1", template, AVAILABLE);
    template =
        hub.aggregate(
            template, List.of(done, new MemberStatus("m2", false, "", done.status(), null)));
    assertThat(hub.rollout(template)).startsWith("Waiting");
    assertThat(Condition.find(template, "Progressing").orElseThrow().message())
        .isEqualTo("Waiting for m2.");
  }

  @Test
  void dividedReplicasAddUpAndScaleToZero() {
    KubeObject template = hub.create("Deployment", "spec: {replicas: 4}");
    KubeObject share =
        new KubeObject(Samples.merged(template.copy(), Samples.tree("spec: {replicas: 2}")));
    template = hub.aggregate(template, Samples.members(share, AVAILABLE, AVAILABLE));
    assertThat(hub.rollout(template)).matches(DONE);
    template = hub.edit(template, "spec: {replicas: 0}");
    assertThat(hub.rollout(hub.aggregate(template, NO_PODS, NO_PODS))).matches(DONE);
  }

  @Test
  void withFewerReplicasByOverrideTheCountersStayTrueAndTheConditionTellsTheEnd() {
    KubeObject template = hub.create("Deployment", "spec: {replicas: 3}");
    KubeObject lowered =
        new KubeObject(Samples.merged(template.copy(), Samples.tree("spec: {replicas: 2}")));
    template = hub.aggregate(template, Samples.members(lowered, AVAILABLE));
    assertThat(hub.rollout(template)).contains("2 out of 3");
    assertThat(
            hub.waitFor(
                template,
                "jsonpath={.status.conditions[?(@.type==\"Progressing\")].reason}=NewReplicaSetAvailable"))
        .contains("condition met");
  }

  @Test
  void aDeploymentIsAvailableWhenEveryMemberIs() {
    KubeObject template = hub.aggregate(hub.create("Deployment", "{}"), AVAILABLE, NO_PODS);
    assertThat(Condition.find(template, "Available").orElseThrow())
        .returns(false, Condition::holds)
        .returns("Waiting for m2.", Condition::message);
    assertThat(hub.waitFor(hub.aggregate(template, AVAILABLE, AVAILABLE), "condition=Available"))
        .contains("condition met");
  }

  @Test
  void oneMembersDeadlineEndsTheWaitThoughAnotherIsSilent() {
    KubeObject template =
        hub.aggregate(
            hub.create("Deployment", "{}"),
            "{}",
            """
            observedGeneration: 7
            conditions:
            - {type: Progressing, status: 'False', reason: ProgressDeadlineExceeded, message: Timed out.}
            - {type: ReplicaFailure, status: 'True', reason: FailedCreate, message: Over quota.}
            """);
    assertThatThrownBy(() -> hub.rollout(template)).hasMessageContaining("progress deadline");
    assertThat(Condition.find(template, "ReplicaFailure").orElseThrow().message())
        .isEqualTo("m2: Over quota.");
  }

  @Test
  void aPartitionedStatefulSetFinishesWithOldPodsLeft() {
    KubeObject template =
        hub.create("StatefulSet", "spec: {updateStrategy: {rollingUpdate: {partition: 1}}}");
    String half = AVAILABLE.replace("updatedReplicas: 2", "updatedReplicas: 1");
    template =
        hub.aggregate(template, half, half.replace("updatedReplicas: 1", "updatedReplicas: 0"));
    assertThat(hub.rollout(template)).startsWith("Waiting");
    assertThat(hub.rollout(hub.aggregate(template, half, half))).matches(DONE);
  }

  @Test
  void aDaemonSetWaitsForEveryMemberEvenOneWithoutNodes() {
    String done =
        "{observedGeneration: 7, desiredNumberScheduled: 3, currentNumberScheduled: 3,"
            + " updatedNumberScheduled: 3, numberReady: 3, numberAvailable: 3}";
    KubeObject template = hub.aggregate(hub.create("DaemonSet", "{}"), done, "{}");
    assertThat(hub.rollout(template)).startsWith("Waiting");
    template = hub.aggregate(template, done, "{observedGeneration: 7, desiredNumberScheduled: 1}");
    assertThat(hub.rollout(template)).contains("3 out of 4");
    assertThat(hub.rollout(hub.aggregate(template, done, NO_PODS))).matches(DONE);
  }
}
