package dev.slipway.doctor.rules.containers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.core.finding.Finding;
import dev.slipway.doctor.Scene;
import dev.slipway.doctor.evidence.Kinds;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ContainerRulesTest {
  private static final String CRASHING =
      "restartCount: 3, state: {waiting: {reason: CrashLoopBackOff}},"
          + " lastState: {terminated: {exitCode: 1, reason: Error}}";
  private static final String RUNNING = "state: {running: {startedAt: '2026-01-01T11:59:20Z'}}";

  private static Scene pod(String container, String status) {
    return Scene.of(
        """
        apiVersion: v1
        kind: Pod
        metadata: {name: web, namespace: shop, creationTimestamp: '2026-01-01T11:59:00Z'}
        spec:
          nodeName: one
          imagePullSecrets: [{name: login}]
          volumes: [{name: config, configMap: {name: settings}}, {name: data, emptyDir: {}}]
          containers: [{name: main, image: 'registry.example/web:2', %s}]
        status: {phase: Running, containerStatuses: [{name: main, %s}]}
        ---
        {apiVersion: v1, kind: ConfigMap, metadata: {name: settings, namespace: shop}, data: {app.conf: x}}
        ---
        {apiVersion: v1, kind: Secret, metadata: {name: login, namespace: shop}, type: Opaque}
        """
            .formatted(container, status));
  }

  private static Scene event(Scene scene, String reason, String message) {
    return scene.and(
        """
        apiVersion: v1
        kind: Event
        metadata: {name: e, namespace: shop}
        involvedObject: {apiVersion: v1, kind: Pod, name: web, namespace: shop, fieldPath: 'spec.containers{main}'}
        reason: %s
        message: '%s'
        """
            .formatted(reason, message));
  }

  private static List<String> codes(Scene scene) {
    return scene.alarms().stream()
        .filter(finding -> finding.subject().matches(".*(shop/|registry).*"))
        .map(Finding::code)
        .toList();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          image-not-found | reading manifest 2 in registry.example/web: manifest unknown
          image-wrong-architecture | no match for platform in manifest: not found
          pull-secret-unusable | unexpected status from HEAD request: 401 Unauthorized
          registry-plain-http | http: server gave HTTP response to HTTPS client
          registry-untrusted | x509: certificate signed by unknown authority
          registry-unresolved | dial tcp: lookup registry.example: no such host
          registry-unreachable | dial tcp 192.0.2.1:443: i/o timeout
          registry-rate-limit | toomanyrequests: You have reached your pull rate limit
          """)
  void tellsPullErrorsApart(String code, String error) {
    Scene scene = pod("", "state: {waiting: {reason: ImagePullBackOff}}");
    assertThat(codes(event(scene, "Failed", "Failed to pull image: " + error)))
        .containsExactly(code);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          file-mounted-elsewhere | volumeMounts: [{name: config, mountPath: /config}] | open /etc/app.conf: no such file
          sub-path-missing | volumeMounts: [{name: config, mountPath: /etc/a.conf, subPath: a}] | read /etc/a.conf: is a directory
          mount-is-directory | volumeMounts: [{name: config, mountPath: /etc/app.conf}] | read /etc/app.conf: is a directory
          file-not-mounted | args: [] | open /etc/app.conf: no such file
          volume-read-only | volumeMounts: [{name: config, mountPath: /c}] | open /c/lock: read-only file system
          file-permission-denied | volumeMounts: [{name: data, mountPath: /d}] | mkdir /d/x: permission denied
          configuration-invalid | volumeMounts: [{name: config, mountPath: /c}] | unknown directive in /c/app.conf:3
          port-privileged | securityContext: {runAsUser: 9} | listen tcp :80: bind: permission denied
          flag-unknown | args: [--colour=red] | flag provided but not defined: -colour
          variable-empty | env: [{name: API_MODE}] | API_MODE must be set
          variable-not-expanded | env: [{name: A, value: $(B)}, {name: B, value: b}] | error: no mode $(B)
          image-wrong-architecture | args: [] | exec /web: exec format error
          unknown-trouble | args: [] | warning: LOG_LEVEL is not set
          unknown-trouble | env: [{name: API_MODE, value: a}] | API_MODE is missing a part
          """)
  void holdsALogAgainstTheSpec(String code, String container, String line) {
    assertThat(codes(pod(container, CRASHING).log("shop", "web", "main", line)))
        .containsExactly(code);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          probe-port-unnamed | {tcpSocket: {port: http}} | errored
          probe-wrong-path | {httpGet: {port: 80, path: /a}} | HTTP probe failed with statuscode: 404
          probe-unauthorized | {httpGet: {port: 80, path: /a}} | HTTP probe failed with statuscode: 401
          probe-scheme | {httpGet: {port: 80}} | server gave HTTP response to HTTPS client
          probe-timeout | {httpGet: {port: 80}} | context deadline exceeded
          probe-wrong-port | {httpGet: {port: 81}} | connection refused
          '' | {httpGet: {port: 80}} | connection refused
          '' | {httpGet: {port: 80}} | HTTP probe failed with statuscode: 503
          """)
  void judgesAReadinessProbe(String code, String probe, String failure) {
    Scene scene = pod("ports: [{containerPort: 80}], readinessProbe: " + probe, RUNNING);
    assertThat(
            String.join(
                ",", codes(event(scene, "Unhealthy", "Readiness probe failed: " + failure))))
        .isEqualTo(code);
  }

  @Test
  void saysInWhichNamespaceAMissingSecretIs() {
    Scene scene =
        pod(
                "envFrom: [{secretRef: {name: keys}}]",
                "state: {waiting: {reason: CreateContainerConfigError}}")
            .and("{apiVersion: v1, kind: Secret, metadata: {name: keys, namespace: staging}}");
    assertThat(scene.alarms())
        .anySatisfy(it -> assertThat(it.message()).contains("exists in namespace staging"));
    assertThat(codes(scene.hiding(Kinds.SECRET))).doesNotContain("reference-missing");
  }
}
