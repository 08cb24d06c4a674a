package dev.slipway.fleet.journey;

import static dev.slipway.fleet.journey.Fleet.eventually;
import static dev.slipway.fleet.journey.Samples.deployment;
import static dev.slipway.fleet.journey.Samples.dividedOver;
import static dev.slipway.fleet.journey.Samples.on;
import static dev.slipway.fleet.journey.Samples.policy;
import static dev.slipway.fleet.journey.Samples.policyFor;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.fleet.api.FleetResources;
import dev.slipway.fleet.api.Marks;
import dev.slipway.fleet.api.common.Taint;
import dev.slipway.fleet.api.policy.Failover;
import dev.slipway.fleet.api.work.EvictionTask;
import dev.slipway.fleet.taint.Drain;
import dev.slipway.fleet.taint.Taints;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.Resource;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The moves of {@code MovingTest}, made by the controllers on real servers. */
class FailoverTest {
  @RegisterExtension static final Fleet FLEET = new Fleet();

  @AfterEach
  void untaint() {
    Fleet.MEMBERS.forEach(
        name -> FLEET.patch("hub", FleetResources.MEMBERS, name, "", "spec: {taints: null}"));
  }

  @Test
  void replicasLeaveAMemberThatIsAwayAndItsCopyWaitsForTheirHealth() {
    FLEET.apply(deployment("web", 4) + policy("p", dividedOver("member1, member2")));
    FLEET.awaitReplicas("web", "2,2,-");
    assertThat(FLEET.why("deploy", "web").notes())
        .anyMatch(note -> note.startsWith("Failover is off"));
    FLEET.apply(
        """
        {apiVersion: fleet.slipway.dev/v1alpha1, kind: FleetSettings, metadata: {name: default},
         spec: {clusterFailover: {tolerationSeconds: 1}}}
        ---
        apiVersion: policy.karmada.io/v1alpha1
        kind: ClusterTaintPolicy
        metadata: {name: down}
        spec:
          addOnConditions: [{conditionType: Ready, operator: In, statusValues: ["False"]}]
          removeOnConditions: [{conditionType: Ready, operator: In, statusValues: ["True"]}]
          taints: [{key: down, effect: NoSchedule}]
        """);
    try {
      FLEET.patch(
          "hub", FleetResources.MEMBERS, "member2", "", "spec: {secretRef: {name: absent}}");
      FLEET.awaitReplicas("web", "4,2,-");
      FLEET.awaitEvent("Moved", "from member2 to member1");
      eventually(
          () ->
              assertThat(taints("member2").read().spec().taints())
                  .anyMatch(taint -> taint.key().equals("down")));
      assertThat(FLEET.why("deploy", "web").notes())
          .anyMatch(note -> note.startsWith("It was moved off member2"));
    } finally {
      FLEET.join("member2");
    }
    FLEET.awaitMessage("web-deployment", "member2", "goes once its replacements run");
    assertThat(FLEET.replicas("web")).isEqualTo("4,2,-");
    FLEET.report("member1", "web", true);
    FLEET.awaitReplicas("web", "4,-,-");
    aRebalancerSpreadsThemAgain();
  }

  private static void aRebalancerSpreadsThemAgain() {

    FLEET.apply(
        """
        apiVersion: apps.karmada.io/v1alpha1
        kind: WorkloadRebalancer
        metadata: {name: again}
        spec:
          workloads:
            - {apiVersion: apps/v1, kind: Deployment, namespace: %s, name: web}
            - {apiVersion: apps/v1, kind: Deployment, namespace: nowhere, name: web}
        """
            .formatted(FLEET.namespace()));
    FLEET.awaitReplicas("web", "4,2,-");
    assertThat(FLEET.why("deploy", "web").notes())
        .anyMatch(note -> note.contains("member1 shrinks once"));
    FLEET.report("member2", "web", true);
    FLEET.awaitReplicas("web", "2,2,-");
    eventually(
        () ->
            assertThat(
                    FLEET
                        .get("hub", FleetResources.REBALANCERS, "again")
                        .status()
                        .findValuesAsString("result"))
                .containsExactly("Successful", "Failed"));
    FLEET.patch(
        "hub", FleetResources.REBALANCERS, "again", "", "spec: {ttlSecondsAfterFinished: 1}");
    eventually(
        () -> assertThat(FLEET.hub().get(FleetResources.REBALANCERS, Key.of("again"))).isEmpty());
  }

  @Test
  void aDrainTellsWhatMovesAndWhatCannotAndAnUncordonBringsItBack() {
    String named = "{apiVersion: apps/v1, kind: Deployment, name: %s}";
    FLEET.apply(
        deployment("web", 2)
            + deployment("agent", 1)
            + deployment("pinned", 1)
            + policyFor(
                named.formatted("web"),
                "web",
                dividedOver("member1, member2"),
                "failover: {cluster: {failback: {afterSeconds: 0}}}")
            + policyFor(named.formatted("agent"), "agent", on("member1, member2"))
            + policyFor(named.formatted("pinned"), "pinned", on("member1")));
    FLEET.awaitReplicas("web", "1,1,-");
    FLEET.awaitReplicas("agent", "1,1,-");
    FLEET.awaitReplicas("pinned", "1,-,-");
    FLEET.report("member2", "agent", true);

    Drain drain = new Drain(FLEET.hub(), "member1");
    assertThat(taints("member1").drain().changed()).isTrue();
    assertThat(taints("member1").drain().changed()).isFalse();
    FLEET.awaitReplicas("web", "1,2,-");
    eventually(
        () ->
            assertThat(states(drain))
                .containsExactly(Drain.State.KEPT, Drain.State.STUCK, Drain.State.MOVING));
    FLEET.awaitEvent("MoveBlocked", "It stays on member1");
    FLEET.report("member2", "web", true);
    eventually(
        () ->
            assertThat(states(drain))
                .containsExactly(Drain.State.KEPT, Drain.State.STUCK, Drain.State.MOVED));
    assertThat(FLEET.replicas("web")).isEqualTo("-,2,-");

    assertThat(taints("member1").uncordon().taints()).isEmpty();
    FLEET.awaitReplicas("web", "1,2,-");
    FLEET.report("member1", "web", true);
    FLEET.awaitReplicas("web", "1,1,-");
  }

  @Test
  void aServiceStaysAsLongAsItsPodsAndAClaimStaysWithItsData() {
    Resource claims = Resource.namespaced("v1", "PersistentVolumeClaim", "persistentvolumeclaims");
    FLEET.apply(
        """
    {apiVersion: v1, kind: Service, metadata: {name: web}, spec: {ports: [{port: 80}]}}
    ---
    {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data},
     spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}
    """
            + deployment("web", 1)
            + policyFor(
                "{apiVersion: apps/v1, kind: Deployment}, {apiVersion: v1, kind: Service}",
                "p",
                "propagateDeps: true",
                "placement: {clusterAffinities: [{affinityName: main, clusterNames: [member1]}, {affinityName: spare, clusterNames: [member2]}]}"));
    FLEET.patch(
        "hub",
        Fleet.DEPLOYMENTS,
        "web",
        "",
        "spec: {template: {spec: {volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]}}}");
    FLEET.awaitHolders(claims, "data", "member1");
    FLEET.awaitHolders(Resource.SERVICES, "web", "member1");

    taints("member1").drain();

    FLEET.awaitMessage("web-service", "member1", "goes once its replacements run");
    FLEET.awaitHolders(claims, "data", "member1", "member2");
    FLEET.awaitHolders(Resource.SERVICES, "web", "member1", "member2");
    FLEET.awaitReplicas("web", "1,1,-");
    FLEET.report("member2", "web", true);
    FLEET.awaitReplicas("web", "-,1,-");
    FLEET.awaitHolders(Resource.SERVICES, "web", "member2");
    eventually(
        () ->
            assertThat(FLEET.binding("data-persistentvolumeclaim").spec().gracefulEvictionTasks())
                .extracting(EvictionTask::purgeMode)
                .containsExactly(Failover.PurgeMode.NEVER));
    assertThat(FLEET.get("member1", claims, "data").terminating()).isFalse();
  }

  @Test
  void anUnhealthyCopyMovesOnce() {
    FLEET.apply(
        deployment("web", 1)
            + policy(
                "p",
                "propagateDeps: true",
                "placement: {clusterAffinity: {clusterNames: [member1, member2]}, spreadConstraints: [{maxGroups: 1}]}",
                "failover: {application: {decisionConditions: {tolerationSeconds: 1}, purgeMode: Directly}}"));
    FLEET.awaitEvent("MoveBlocked", "It stays on member2");
    FLEET.awaitReplicas("web", "-,1,-");
    assertThat(FLEET.why("deploy", "web").notes())
        .anyMatch(note -> note.startsWith("It was not healthy on member1"));
  }

  @Test
  void aMistakenTaintChangesNothing() {
    taints("member3").change(changes("a=1:NoSchedule"), false);
    Map.of(
            "a=2:NoSchedule",
            "taint-exists",
            "not/a/key:NoSchedule",
            "taint-invalid",
            Marks.NOT_READY_TAINT + ":NoSchedule",
            "taint-reserved")
        .forEach(
            (taint, code) ->
                assertThatThrownBy(
                        () -> taints("member3").change(changes("b:NoSchedule", taint), false))
                    .isInstanceOfSatisfying(
                        Failure.class,
                        failure ->
                            assertThat(failure.findings())
                                .extracting(Finding::code)
                                .containsExactly(code)));
    assertThat(taints("member3").change(changes("a=2:NoSchedule"), true).taints())
        .extracting(Taint::spelled)
        .containsExactly("a=2:NoSchedule");
    assertThat(taints("member3").change(changes("a-"), false).taints()).isEmpty();
    assertThatThrownBy(() -> taints("member9").cordon()).hasMessageContaining("member9");
  }

  private static List<Taints.Change> changes(String... spelled) {
    return Stream.of(spelled).map(text -> Taints.Change.parse(text).orElseThrow()).toList();
  }

  private static List<Drain.State> states(Drain drain) {
    return drain.look().stream()
        .filter(each -> each.workload().contains(FLEET.namespace() + "/"))
        .map(Drain.Standing::state)
        .toList();
  }

  private static Taints taints(String cluster) {
    return new Taints(FLEET.hub(), cluster);
  }
}
