package dev.slipway.fleet.journey;

import static dev.slipway.fleet.api.FleetResources.BINDINGS;
import static dev.slipway.fleet.api.FleetResources.PROPAGATION_POLICIES;
import static dev.slipway.fleet.api.FleetResources.WORKS;
import static dev.slipway.fleet.journey.Fleet.DEPLOYMENTS;
import static dev.slipway.fleet.journey.Fleet.eventually;
import static dev.slipway.fleet.journey.Samples.deployment;
import static dev.slipway.fleet.journey.Samples.dividedOver;
import static dev.slipway.fleet.journey.Samples.on;
import static dev.slipway.fleet.journey.Samples.policy;
import static dev.slipway.kube.object.Resource.NAMESPACES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.fleet.api.FleetResources;
import dev.slipway.fleet.api.work.Health;
import dev.slipway.kube.client.Call;
import dev.slipway.kube.client.Paths;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Which policy holds a template, where that puts it, and how it moves. */
class BindingTest {
  @RegisterExtension static final Fleet FLEET = new Fleet();

  @Test
  void aClaimSticksUntilItIsPreemptedAndOutlivesItsPolicy() {
    FLEET.apply(deployment("web", 1) + policy("first", on("member1")));
    FLEET.awaitReplicas("web", "1,-,-");

    FLEET.apply(policy("higher", on("member2"), "priority: 5"));
    awaitSeen("higher");
    FLEET.apply(deployment("web", 2));
    FLEET.awaitReplicas("web", "2,-,-");
    assertThat(FLEET.why("deployments.apps", "web").claimedBy()).endsWith("/first");

    FLEET.apply(policy("higher", on("member2"), "priority: 5", "preemption: Always"));
    FLEET.awaitReplicas("web", "-,2,-");

    FLEET.delete(PROPAGATION_POLICIES, "first");
    FLEET.delete(PROPAGATION_POLICIES, "higher");
    eventually(() -> assertThat(FLEET.get("hub", DEPLOYMENTS, "web").labels()).isEmpty());
    FLEET.apply(deployment("web", 3));
    FLEET.awaitReplicas("web", "-,3,-");
    assertThat(FLEET.why("Deployment", "web").notes())
        .anyMatch(note -> note.startsWith("No policy selects it any more"));
  }

  @Test
  void aChangedSelectorReachesWhatItChoosesNowAndWhatItChoseBefore() {
    String team =
        "{apiVersion: apps/v1, kind: Deployment, labelSelector: {matchLabels: {team: %s}}}";
    String five =
        "overrideRules: [{overriders: {plaintext: [{path: /spec/replicas, operator: replace, value: 5}]}}]";
    FLEET.apply(deployment("red", 1) + deployment("blue", 1) + policy("all", on("member1")));
    for (String name : List.of("red", "blue")) {
      FLEET.patch("hub", DEPLOYMENTS, name, "", "metadata: {labels: {team: %s}}".formatted(name));
      FLEET.awaitReplicas(name, "1,-,-");
    }
    String[] preempting = {
      on("member2"), "priority: 1", "preemption: Always", "dependentOverrides: [o]"
    };
    FLEET.apply(Samples.policyFor(team.formatted("red"), "one", preempting));
    FLEET.awaitMessage("red-deployment", "member2", "waits for the override policy");

    FLEET.apply(Samples.ofPolicyGroup("OverridePolicy", team.formatted("blue"), "o", five));
    FLEET.awaitReplicas("red", "-,1,-");
    FLEET.awaitReplicas("blue", "5,-,-");

    FLEET.apply(Samples.ofPolicyGroup("OverridePolicy", team.formatted("red"), "o", five));
    FLEET.awaitReplicas("red", "-,5,-");
    FLEET.awaitReplicas("blue", "1,-,-");

    FLEET.apply(Samples.policyFor(team.formatted("blue"), "one", preempting));
    FLEET.awaitReplicas("red", "5,-,-");
    FLEET.awaitReplicas("blue", "-,1,-");
  }

  @Test
  void aLazyPolicyActsOnlyWhenTheTemplateIsEdited() {
    FLEET.apply(deployment("old", 1) + policy("p", on("member1"), "activationPreference: Lazy"));
    eventually(() -> assertThat(FLEET.why("deploy", "old").summary()).contains("lazy"));
    FLEET.apply(deployment("new", 1));
    FLEET.awaitReplicas("new", "1,-,-");
    assertThat(FLEET.replicas("old")).isEqualTo("-,-,-");

    FLEET.apply(
        policy(
            "p",
            on("member2"),
            "activationPreference: Lazy",
            "schedulePriority: {priorityClassSource: KubePriorityClass, priorityClassName: x}"));
    FLEET.awaitEvent("FieldNotHonoured", "spec.schedulePriority");
    FLEET.patch("hub", DEPLOYMENTS, "new", "", "metadata: {labels: {test.karmada.io/no-edit: x}}");
    FLEET.apply(deployment("old", 2));
    FLEET.awaitReplicas("old", "-,2,-");
    eventually(
        () ->
            assertThat(FLEET.get("member1", DEPLOYMENTS, "new").labels())
                .containsKey("test.karmada.io/no-edit"));
    assertThat(FLEET.replicas("new")).isEqualTo("1,-,-");

    FLEET.apply(deployment("new", 3));
    FLEET.awaitReplicas("new", "-,3,-");
  }

  @Test
  void aPolicyThatFitsNoClusterKeepsWhatRuns() {
    FLEET.apply(deployment("web", 4) + policy("p", dividedOver("member1, member2")));
    FLEET.awaitReplicas("web", "2,2,-");

    FLEET.apply(policy("p", on("membre3")));

    FLEET.awaitCondition("web-deployment", "Scheduled", "NoClusterFit");
    assertThat(FLEET.replicas("web")).isEqualTo("2,2,-");
    assertThat(FLEET.why("deploy", "web").summary())
        .startsWith("It cannot be placed anew, and stays on member1, member2.");
  }

  @Test
  void scalingToZeroKeepsTheObjects() {
    FLEET.apply(deployment("web", 4) + policy("p", dividedOver("member1, member2")));
    FLEET.awaitReplicas("web", "2,2,-");
    String uid = FLEET.get("member1", DEPLOYMENTS, "web").uid();

    FLEET.apply(deployment("web", 0));
    FLEET.awaitReplicas("web", "0,0,-");
    FLEET.apply(deployment("web", 6));
    FLEET.awaitReplicas("web", "3,3,-");

    assertThat(FLEET.get("member1", DEPLOYMENTS, "web").uid()).isEqualTo(uid);
  }

  @Test
  void aHealthyCopyGoesOnlyOnceItsReplacementIsHealthyEvenAcrossARestart()
      throws InterruptedException {
    FLEET.apply(deployment("web", 2) + policy("p", on("member1")));
    FLEET.awaitReplicas("web", "2,-,-");
    FLEET.report("member1", "web", true);
    awaitHealth("member1", Health.HEALTHY);

    FLEET.apply(policy("p", on("member2")));
    FLEET.awaitMessage("web-deployment", "member1", "once its replacements run");
    FLEET.stopControllers();
    FLEET.report("member2", "web", false);
    FLEET.startControllers();
    eventually(
        () ->
            assertThat(
                    FLEET.binding("web-deployment").status().aggregatedStatus().getLast().status())
                .isNotNull());
    assertThat(FLEET.replicas("web")).isEqualTo("2,2,-");

    FLEET.report("member2", "web", true);
    FLEET.awaitReplicas("web", "-,2,-");
    eventually(
        () -> assertThat(FLEET.binding("web-deployment").spec().gracefulEvictionTasks()).isEmpty());
    eventually(() -> assertThat(FLEET.works()).singleElement().asString().startsWith("member2/"));
  }

  @Test
  void aMoveThatCannotLandKeepsTheOldCopy() {
    FLEET.applyTo("member2", deployment("web", 9));
    FLEET.apply(deployment("web", 1) + policy("p", on("member1")));
    FLEET.awaitReplicas("web", "1,9,-");

    FLEET.apply(policy("p", on("member2")));
    FLEET.awaitMessage("web-deployment", "member2", "exists on the member already");
    assertThat(FLEET.replicas("web")).isEqualTo("1,9,-");

    FLEET.member("member2").delete(DEPLOYMENTS, FLEET.key(DEPLOYMENTS, "web"));
    FLEET.awaitReplicas("web", "-,1,-");
  }

  @Test
  void aWorkloadWithoutRoomIsPlacedWhenRoomAppears() {
    FLEET.apply(
        deployment("web", 3)
            + policy(
                "p",
                "placement: {replicaScheduling: {replicaDivisionPreference: Weighted, weightPreference: {dynamicWeight: AvailableReplicas}}}"));
    FLEET.awaitCondition("web-deployment", "Scheduled", "Unschedulable");

    try {
      FLEET.applyTo("member3", "{apiVersion: v1, kind: Node, metadata: {name: roomy}}");
      FLEET.patch("member3", Resource.NODES, "roomy", "", "spec: {taints: []}");
      FLEET.patch(
          "member3",
          Resource.NODES,
          "roomy",
          "/status",
          "status: {allocatable: {cpu: 4, pods: 10}, conditions: [{type: Ready, status: 'True'}]}");
      FLEET.awaitReplicas("web", "-,-,3");
    } finally {
      FLEET.member("member3").delete(Resource.NODES, Key.of("roomy"));
    }
  }

  @Test
  void anotherSchedulerFillsInTheClusters() {
    FLEET.apply(deployment("web", 5) + policy("p", dividedOver("member1"), "schedulerName: other"));
    FLEET.awaitEvent("FieldNotHonoured", "schedulerName");
    FLEET.awaitCondition("web-deployment", "FullyApplied", "FullyAppliedFailed");

    FLEET.patch(
        "hub",
        BINDINGS,
        "web-deployment",
        "",
        "spec: {clusters: [{name: member2, replicas: 4}, {name: member3, replicas: 1}]}");
    FLEET.awaitReplicas("web", "-,4,1");
    FLEET.patch(
        "hub", BINDINGS, "web-deployment", "", "spec: {clusters: [{name: member2, replicas: 5}]}");
    FLEET.awaitReplicas("web", "-,5,-");
  }

  @Test
  void anOrphaningDeleteLeavesTheCopiesForTheNextTemplate() {
    FLEET.apply(deployment("web", 1) + policy("p", on("member1")));
    FLEET.awaitCondition("web-deployment", "FullyApplied", "FullyAppliedSuccess");
    String uid = FLEET.get("member1", DEPLOYMENTS, "web").uid();

    FLEET
        .hub()
        .call(
            Call.of(
                "DELETE",
                Paths.object(DEPLOYMENTS, FLEET.key(DEPLOYMENTS, "web"))
                    + "?propagationPolicy=Orphan"));
    eventually(
        () -> assertThat(FLEET.hub().get(DEPLOYMENTS, FLEET.key(DEPLOYMENTS, "web"))).isEmpty());
    FLEET.apply(deployment("web", 2));

    FLEET.awaitReplicas("web", "2,-,-");
    assertThat(FLEET.get("member1", DEPLOYMENTS, "web").uid()).isEqualTo(uid);
  }

  @Test
  void whatHappenedWhileTheHubWasDownIsCaughtUpAndNothingElseIsWritten()
      throws InterruptedException {
    FLEET.apply(
        policy("p")
            + deployment("same", 1)
            + deployment("deleted", 1)
            + deployment("replaced", 1)
            + deployment("edited", 1));
    for (String name : List.of("same", "deleted", "replaced", "edited")) {
      FLEET.awaitCondition(name + "-deployment", "FullyApplied", "FullyAppliedSuccess");
    }
    eventually(() -> assertThat(FLEET.works()).hasSize(12));

    String replacedUid = FLEET.get("member1", DEPLOYMENTS, "replaced").uid();
    Supplier<List<String>> versions =
        () ->
            Stream.of(
                    FLEET.get("hub", DEPLOYMENTS, "same"),
                    FLEET.get("hub", BINDINGS, "same-deployment"),
                    FLEET.get("member1", DEPLOYMENTS, "same"))
                .map(KubeObject::resourceVersion)
                .toList();

    FLEET.stopControllers();
    List<String> before = versions.get();
    FLEET.delete(DEPLOYMENTS, "deleted");
    FLEET.delete(DEPLOYMENTS, "replaced");
    FLEET.apply(deployment("replaced", 2) + deployment("edited", 2) + deployment("added", 2));
    FLEET.hub().call(Call.of("DELETE", Paths.collection(WORKS, "karmada-es-member2")));
    FLEET.startControllers();

    List.of("replaced", "edited", "added").forEach(name -> FLEET.awaitReplicas(name, "2,2,2"));
    FLEET.awaitReplicas("deleted", "-,-,-");
    eventually(
        () -> assertThat(FLEET.works()).hasSize(12).noneMatch(work -> work.contains("deleted")));
    assertThat(FLEET.get("member1", DEPLOYMENTS, "replaced").uid()).isNotEqualTo(replacedUid);
    assertThat(versions.get()).isEqualTo(before);
  }

  @Test
  void aClusterThatLeavesKeepsItsWorkloadsUnlessToldOtherwise() {
    FLEET.apply(deployment("web", 1) + policy("p"));
    FLEET.awaitReplicas("web", "1,1,1");
    String uid = FLEET.get("member2", DEPLOYMENTS, "web").uid();

    try {
      FLEET.unjoin("member2", false);
      FLEET.unjoin("member3", true);
      FLEET.apply(deployment("web", 2));
      FLEET.awaitReplicas("web", "2,1,-");
      assertThat(FLEET.holders(NAMESPACES, FLEET.namespace())).isEqualTo(Fleet.MEMBERS);
    } finally {
      FLEET.join("member2");
      FLEET.join("member3");
    }

    FLEET.awaitReplicas("web", "2,2,2");
    assertThat(FLEET.get("member2", DEPLOYMENTS, "web").uid()).isEqualTo(uid);
    eventually(() -> assertThat(FLEET.works()).hasSize(3));
  }

  @Test
  void aDeleteWaitsForAMemberThatIsAwayAndHoldsUpNoOther() {
    FLEET.apply(deployment("web", 1) + policy("p", on("member1, member2")));
    FLEET.awaitReplicas("web", "1,1,-");

    try {
      FLEET.patch(
          "hub", FleetResources.MEMBERS, "member2", "", "spec: {secretRef: {name: absent}}");
      FLEET.awaitMessage("web-deployment", "member2", "does not exist");
      FLEET.delete(DEPLOYMENTS, "web");
      FLEET.awaitReplicas("web", "-,1,-");
      assertThat(FLEET.binding("web-deployment").object().terminating()).isTrue();
    } finally {
      FLEET.join("member2");
    }

    FLEET.awaitReplicas("web", "-,-,-");
  }

  /** The hub labels a policy once it has it in its cache. */
  private static void awaitSeen(String policy) {
    eventually(
        () -> assertThat(FLEET.get("hub", PROPAGATION_POLICIES, policy).labels()).isNotEmpty());
  }

  private static void awaitHealth(String member, Health health) {
    eventually(
        () ->
            assertThat(FLEET.binding("web-deployment").status().aggregatedStatus())
                .anyMatch(
                    status -> status.clusterName().equals(member) && status.health() == health));
  }
}
