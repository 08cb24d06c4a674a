package dev.slipway.fleet.kinds;

import static org.assertj.core.api.Assertions.assertThat;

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
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.node.ObjectNode;

/** A real server accepts each kind's aggregated status, and stores it as it is spelled. */
class AggregateTest {
  private static final String STARTED = "startTime: '2026-01-01T00:00:10Z'";
  private static final String COMPLETE =
      "{succeeded: 2, startTime: '2026-01-01T00:00:00Z', completionTime: '2026-01-01T00:00:0%dZ',"
          + " conditions: [{type: Complete, status: 'True'}]}";
  private static Sandbox hub;

  @BeforeAll
  static void open() {
    hub = new Sandbox(Servers.bare("member1"), "kinds-aggregate");
  }

  @AfterAll
  static void close() {
    hub.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          Deployment | {} | {replicas: 1, unavailableReplicas: 1} | {replicas: 2} | {replicas: 3, unavailableReplicas: 1}
          StatefulSet | {} | {replicas: 1, updateRevision: a} | {replicas: 2} | {replicas: 3, availableReplicas: 0}
          DaemonSet | {} | {numberReady: 1} | {numberReady: 2} | {numberReady: 3, numberMisscheduled: 0}
          ReplicaSet | {} | {replicas: 1, observedGeneration: 7} | {replicas: 1, observedGeneration: 7} | {replicas: 2, observedGeneration: 1}
          ReplicationController | {} | {replicas: 1} | {replicas: 1} | {replicas: 2}
          CronJob | {} | {active: [{name: a}], lastScheduleTime: '2026-01-02T00:00:00Z'} | {active: [{name: b}], lastScheduleTime: '2026-01-01T00:00:00Z'} | {active: [{name: a}, {name: b}], lastScheduleTime: '2026-01-02T00:00:00Z'}
          Service | spec: {type: LoadBalancer, allocateLoadBalancerNodePorts: false} | loadBalancer: {ingress: [{ip: 192.0.2.2}]} | loadBalancer: {ingress: [{ip: 192.0.2.2}, {hostname: a.example}]} | loadBalancer: {ingress: [{hostname: a.example}, {ip: 192.0.2.2, ipMode: VIP}]}
          Ingress | {} | loadBalancer: {ingress: [{ip: 192.0.2.2}]} | loadBalancer: {ingress: [{ip: 192.0.2.1}]} | loadBalancer: {ingress: [{ip: 192.0.2.1}, {ip: 192.0.2.2}]}
          Pod | {} | {phase: Running} | {phase: Succeeded} | {phase: Running, qosClass: BestEffort}
          Pod | {} | {phase: Running} | {} | {phase: Pending}
          PersistentVolumeClaim | {} | {phase: Bound} | {phase: Bound} | {phase: Bound}
          PersistentVolumeClaim | {} | {phase: Bound} | {} | {phase: Pending}
          PersistentVolumeClaim | {} | {phase: Pending} | {phase: Lost} | {phase: Lost}
          PersistentVolume | {} | {phase: Bound} | {phase: Available} | {phase: Available}
          PodDisruptionBudget | {} | {currentHealthy: 1, observedGeneration: 7} | {currentHealthy: 2, observedGeneration: 7} | {currentHealthy: 3, expectedPods: 0, observedGeneration: 1}
          HorizontalPodAutoscaler | {} | {currentReplicas: 1, desiredReplicas: 2} | {desiredReplicas: 2} | {currentReplicas: 1, desiredReplicas: 4}
          HorizontalPodAutoscaler | apiVersion: autoscaling/v1 | {desiredReplicas: 2} | {desiredReplicas: 2} | {currentReplicas: 0, desiredReplicas: 4}
          Job | {} | {active: 1, ready: 2} | {active: 1, ready: 1, terminating: 1} | {active: 2, ready: 2, terminating: 1}
          """)
  void isStoredAsSpelledAndTakenBackWhenTheMembersGo(
      String kind, String patch, String first, String second, String expected) {
    KubeObject template = hub.create(kind, patch);
    Interpreter rules = Samples.rules(template);
    assertThat(rules.aggregate(template, Samples.members(template, "{}", "{}"))).isEmpty();

    KubeObject stored = hub.aggregate(template, first, second);
    assertThat(stored.status().properties()).containsAll(Samples.tree(expected).properties());
    assertThat(rules.aggregate(stored, Samples.members(stored, first, second).reversed()))
        .contains((ObjectNode) stored.status());

    if (!Json.text(stored.status().path("phase")).equals("Pending")) {
      assertThat(hub.aggregate(stored).status()).isNotEqualTo(stored.status());
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Deployment",
        "StatefulSet",
        "DaemonSet",
        "ReplicaSet",
        "Job",
        "CronJob",
        "Service",
        "Ingress",
        "PodDisruptionBudget",
        "HorizontalPodAutoscaler",
        "ConfigMap"
      })
  void aCopyThatNoControllerHasTouchedSaysNothing(String kind) {
    KubeObject copy = hub.create(kind, "{}");
    assertThat(Samples.rules(copy).reflect(copy)).isEmpty();
  }

  @Test
  void aJobRunsIsSuspendedLosesAMemberAndCompletes() {
    KubeObject job = hub.create("Job", "spec: {parallelism: 2, completions: 4}");
    job = hub.aggregate(job, "{active: 1, ready: 0, " + STARTED + "}", "{}");
    job =
        hub.aggregate(
            job, "{succeeded: 1, failed: 1}", "{active: 1, startTime: '2026-01-01T00:00:00Z'}");

    String suspended = "conditions: [{type: Suspended, status: 'True'}]";
    job = hub.aggregate(hub.edit(job, "spec: {suspend: true}"), suspended, suspended);
    assertThat(hub.waitFor(job, "condition=Suspended")).contains("condition met");

    job = hub.aggregate(hub.edit(job, "spec: {suspend: false}"), "{active: 1}");
    assertThat((Object) job.status())
        .isEqualTo(Samples.tree("{active: 1, succeeded: 1, failed: 1, " + STARTED + "}"));

    job = hub.aggregate(job, COMPLETE.formatted(1), "{}");
    assertThat(Condition.find(job, "Complete")).isEmpty();

    job = hub.aggregate(job, COMPLETE.formatted(1), COMPLETE.formatted(2));
    assertThat(hub.waitFor(job, "condition=Complete")).contains("condition met");
    assertThat(Json.number(job.status().path("succeeded"))).isEqualTo(4);
    assertThat(Samples.rules(job).aggregate(job, Samples.members(job, "{active: 1}"))).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"{}", "spec: {completionMode: Indexed, completions: 4}"})
  void aJobCanCompleteInOneStep(String patch) {
    KubeObject job =
        hub.aggregate(hub.create("Job", patch), COMPLETE.formatted(2), COMPLETE.formatted(1));
    assertThat(Json.text(job.status().path("completionTime"))).isEqualTo("2026-01-01T00:00:02Z");
  }

  @Test
  void oneFailureFailsAJobThatOthersStillRun() {
    KubeObject job =
        hub.aggregate(
            hub.create("Job", "{}"),
            "{active: 1, ready: 1, terminating: 1}",
            "{failed: 7, conditions: [{type: Failed, status: 'True', reason: BackoffLimitExceeded}]}");
    assertThat(Condition.find(job, "Failed").orElseThrow())
        .returns(true, Condition::holds)
        .returns("m2: BackoffLimitExceeded", Condition::message);
  }

  @Test
  void aJobDoesNotEndOnTheWordOfACopyThatIsNotOurs() {
    KubeObject job = hub.create("Job", "{}");
    ObjectNode status = Samples.says("m1", job, COMPLETE.formatted(1)).status();
    job = hub.aggregate(job, List.of(new MemberStatus("m1", false, "", status, null)));
    assertThat(Condition.find(job, "Complete")).isEmpty();
  }

  @Test
  void aPodIsReadyEndsAndStartsAgainElsewhere() {
    String running =
        """
        phase: Running
        conditions: [{type: Ready, status: 'True'}]
        containerStatuses:
        - {name: app, ready: true, restartCount: 1, state: {running: {startedAt: '2026-01-01T00:00:00Z'}}}
        """;
    KubeObject pod =
        hub.aggregate(
            hub.create("Pod", "{}"),
            running,
            "{phase: Pending, containerStatuses: [{name: app, state: {waiting: {reason: ErrImagePull}}}]}");
    assertThat(Json.text(pod.status().at("/containerStatuses/0/state/waiting/reason")))
        .isEqualTo("ErrImagePull");
    pod = hub.aggregate(pod, running, running);
    assertThat(hub.waitFor(pod, "condition=Ready")).contains("condition met");
    pod =
        hub.aggregate(
            pod,
            "{phase: Failed, containerStatuses: [{name: app, state: {terminated: {exitCode: 1}}}]}");
    assertThat(Json.text(hub.aggregate(pod, running).status().path("phase"))).isEqualTo("Running");
  }
}
