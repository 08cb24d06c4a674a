package dev.slipway.doctor.rules.containers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.core.finding.Finding;
import dev.slipway.doctor.Scene;
import dev.slipway.doctor.evidence.Kinds;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WaitsAndKillsTest {
  private static final String RUNNING = "state: {running: {startedAt: '2026-01-01T11:59:30Z'}}";
  private static final String CRASHED = "restartCount: 3, state: {terminated: {exitCode: 1}}";

  /** A pod that is half a minute old. */
  private static Scene pod(String container, String status) {
    return Scene.of(
            """
            apiVersion: v1
            kind: Pod
            metadata: {name: web, namespace: shop, creationTimestamp: '2026-01-01T11:59:30Z'}
            spec: {nodeName: one, containers: [{name: a, %s}]}
            status:
              phase: Running
              conditions: [{type: Ready, status: '%s', lastTransitionTime: '2026-01-01T11:59:32Z'}]
              containerStatuses: [{name: a, %s}]
            """
                .formatted(container, status.contains("ready: true") ? "True" : "False", status))
        .hiding(Kinds.NODE);
  }

  private static String codes(Scene scene) {
    return String.join(" ", scene.alarms().stream().map(Finding::code).toList());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      probe-wrong-path | 2 | 11:59:55 | HTTP probe failed with statuscode: 404
      ''               | 1 | 11:59:55 | HTTP probe failed with statuscode: 404
      ''               | 2 | 11:59:35 | HTTP probe failed with statuscode: 404
      ''               | 2 | 11:59:55 | context deadline exceeded
      ''               | 2 | 11:59:55 | connect: connection refused
      """)
  void aReadyPodIsBlamedOnlyForALivenessProbeThatCannotPass(
      String code, int count, String last, String failure) {
    Scene scene =
        pod("livenessProbe: {httpGet: {path: /healthz, port: 80}}", "ready: true, " + RUNNING)
            .and(
                """
            apiVersion: v1
            kind: Event
            metadata: {name: e, namespace: shop}
            involvedObject: {apiVersion: v1, kind: Pod, name: web, namespace: shop, fieldPath: 'spec.containers{a}'}
            reason: Unhealthy
            count: %s
            lastTimestamp: '2026-01-01T%sZ'
            message: 'Liveness probe failed: %s'
            """
                    .formatted(count, last, failure));
    assertThat(codes(scene)).isEqualTo(code);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      awaited-object-missing | secrets "tls" not found, retrying
      awaited-object-missing | waiting for job db-migrate
      ''                     | waiting for job to complete
      ''                     | waiting for /etc/secrets/api-key
      ''                     | optional configmap "extra" not found
      """)
  void onlyANameIsLookedUp(String code, String line) {
    assertThat(codes(pod("image: a", RUNNING).log("shop", "web", "a", line))).isEqualTo(code);
  }

  @Test
  void aYoungJobMayYetCreateWhatIsAwaited() {
    Scene scene =
        pod("image: a", RUNNING)
            .log("shop", "web", "a", "waiting for secret web-tls")
            .and(
                """
            apiVersion: batch/v1
            kind: Job
            metadata: {name: certs, namespace: shop, creationTimestamp: '2026-01-01T11:59:30Z'}
            spec: {template: {spec: {containers: [{name: a, args: [--secret-name=web-tls]}]}}}
            status: {active: 1}
            """);
    assertThat(codes(scene)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      capability-missing | {capabilities: {drop: [ALL]}}               | chown: /data: Operation not permitted
      unknown-trouble    | {capabilities: {drop: [ALL], add: [CHOWN]}} | chown: data: Operation not permitted
      capability-missing | {}                                          | RTNETLINK answers: Operation not permitted
      unknown-trouble    | {privileged: true}                          | RTNETLINK answers: Operation not permitted
      """)
  void aCapabilityIsMissingOnlyIfTheSpecWithholdsIt(String code, String context, String line) {
    assertThat(codes(pod("securityContext: " + context, CRASHED).log("shop", "web", "a", line)))
        .isEqualTo(code);
  }

  @ParameterizedTest
  @CsvSource({"unknown-trouble, fatal: out of luck", "'', serving"})
  void aThirdRunHasFailedOnceItRepeatsTheSecond(String code, String line) {
    Scene scene =
        pod(
                "image: a",
                "restartCount: 2, lastState: {terminated: {exitCode: 1}}, state: {running: {startedAt: '2026-01-01T11:59:57Z'}}")
            .log(
                "shop",
                "web",
                "a",
                "2026-01-01T11:59:45Z fatal: out of luck\n2026-01-01T11:59:58Z " + line);
    assertThat(codes(scene)).isEqualTo(code);
  }
}
