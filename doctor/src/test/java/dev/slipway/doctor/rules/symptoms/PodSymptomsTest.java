package dev.slipway.doctor.rules.symptoms;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.core.finding.Finding;
import dev.slipway.doctor.Scene;
import dev.slipway.doctor.evidence.Kinds;
import org.junit.jupiter.api.Test;

class PodSymptomsTest {
  private static final String RUNNING = "state: {running: {startedAt: '2026-01-01T11:50:00Z'}}";

  /** A pod that has not been ready for ten minutes. */
  private static Scene pod(String spec, String statuses) {
    return Scene.of(
            """
            apiVersion: v1
            kind: Pod
            metadata: {name: web, namespace: shop, creationTimestamp: '2026-01-01T11:50:00Z'}
            spec: {nodeName: one, %s}
            status: {phase: Running, containerStatuses: [%s]}
            """
                .formatted(spec, statuses))
        .hiding(Kinds.NODE);
  }

  private static Scene starting(int failureThreshold) {
    return pod(
        "containers: [{name: a, startupProbe: {periodSeconds: 10, failureThreshold: %s}}]"
            .formatted(failureThreshold),
        "{name: a, " + RUNNING + "}");
  }

  @Test
  void aStartMayTakeAsLongAsItsProbeAllows() {
    assertThat(starting(90).alarms()).isEmpty();
    assertThat(starting(3).alarms()).extracting(Finding::code).containsExactly("unknown-trouble");
  }

  @Test
  void aSlowPullIsNoTrouble() {
    Scene scene =
        pod("containers: [{name: a}]", "{name: a, state: {waiting: {reason: ContainerCreating}}}");
    assertThat(scene.alarms()).hasSize(1);
    scene.and(
        """
        apiVersion: v1
        kind: Event
        metadata: {name: e, namespace: shop}
        involvedObject: {apiVersion: v1, kind: Pod, name: web, namespace: shop, fieldPath: 'spec.containers{a}'}
        reason: Pulling
        """);
    assertThat(scene.alarms()).isEmpty();
  }

  @Test
  void oneWorkerMayFinishBeforeAnother() {
    Scene scene =
        pod(
            "restartPolicy: Never, containers: [{name: a}, {name: b}]",
            "{name: a, state: {terminated: {exitCode: 0}}}, {name: b, ready: true, "
                + RUNNING
                + "}");
    assertThat(scene.alarms()).isEmpty();
  }
}
