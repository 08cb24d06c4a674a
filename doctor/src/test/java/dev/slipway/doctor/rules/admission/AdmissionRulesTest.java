package dev.slipway.doctor.rules.admission;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.core.finding.Finding;
import dev.slipway.core.pki.CertificateAuthority;
import dev.slipway.core.pki.Identity;
import dev.slipway.core.pki.Subject;
import dev.slipway.doctor.Doctor;
import dev.slipway.doctor.Scene;
import dev.slipway.doctor.evidence.Evidence;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AdmissionRulesTest {
  private static final String SHORT =
      """
      {apiVersion: v1, kind: Namespace, metadata: {name: shop, labels: {%s}}}
      ---
      apiVersion: apps/v1
      kind: StatefulSet
      metadata: {name: db, namespace: shop}
      spec: {template: {spec: {%s containers: [{name: main, resources: {requests: {cpu: 100m}, limits: {cpu: 1}}}]}}}
      """;
  private static final String HOOK =
      """
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingWebhookConfiguration
      metadata: {name: guard}
      webhooks:
      - name: guard.example.com
        rules: [{apiGroups: [""], operations: [CREATE], resources: [pods]}]
        clientConfig: {caBundle: "%s", service: {namespace: sys, name: guard, port: %s}}
      ---
      {apiVersion: v1, kind: Namespace, metadata: {name: sys}}
      ---
      {apiVersion: v1, kind: Service, metadata: {name: guard, namespace: sys}, spec: {selector: {app: guard}, ports: [{port: 443}]}}
      ---
      apiVersion: v1
      kind: Pod
      metadata: {name: guard, namespace: sys, labels: {app: guard}}
      spec: {volumes: [{name: tls, secret: {secretName: tls}}]}
      status: {phase: Running, conditions: [{type: Ready, status: "True"}]}
      """;

  private static Scene refused(String message) {
    return Scene.of(SHORT.formatted("", ""))
        .and(
            """
            apiVersion: v1
            kind: Event
            metadata: {name: e, namespace: shop}
            involvedObject: {apiVersion: apps/v1, kind: StatefulSet, namespace: shop, name: db}
            reason: FailedCreate
            lastTimestamp: "2026-01-01T11:59:00Z"
            message: '%s'
            """
                .formatted(message));
  }

  private static void assertOne(List<Finding> alarms, String code, String words) {
    assertThat(alarms).extracting(Finding::code).containsExactly(code);
    assertThat(alarms.getFirst().message()).contains(words);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      ResourceQuota | hard: {limits.memory: 1Gi} | quota-needs-resources | no memory limit
      ResourceQuota | hard: {limits.cpu: 500m}, scopes: [NotTerminating] | quota-exceeded | limited to 500m
      ResourceQuota | hard: {pods: 0}, scopes: [BestEffort] | unknown-trouble | 0 of 1
      LimitRange | limits: [{type: Container, min: {cpu: 200m}}] | limit-range-violated | minimum of 200m
      LimitRange | limits: [{type: Pod, max: {cpu: 500m}}] | limit-range-violated | the whole pod
      LimitRange | limits: [{type: Container, maxLimitRequestRatio: {cpu: 4}}] | limit-range-violated | at most 4
      """)
  void objectsAloneTellOnceEventsHaveExpired(String kind, String spec, String code, String words) {
    Scene scene =
        Scene.of(SHORT.formatted("", ""))
            .and(
                "{apiVersion: v1, kind: %s, metadata: {name: x, namespace: shop}, spec: {%s}}"
                    .formatted(kind, spec));
    assertOne(scene.alarms(), code, words);
  }

  @Test
  void namesTheFieldsThatARestrictedNamespaceDemands() {
    assertOne(
        Scene.of(SHORT.formatted("pod-security.kubernetes.io/enforce: restricted", "")).alarms(),
        "pod-security-violated",
        "runAsNonRoot: true");
  }

  @Test
  void namesAMissingRuntimeClass() {
    assertOne(
        Scene.of(SHORT.formatted("", "runtimeClassName: gvisor,")).alarms(),
        "runtime-class-missing",
        "gvisor");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      pods "db-0" is forbidden: exceeded quota: gone, requested: pods=1, used: pods=1, limited: pods=1 | creation-refused-earlier | no such obstacle
      Pod "db-0" is invalid: spec.containers[0].volumeMounts[0].name: Not found: "data" | template-invalid | volumeMounts
      admission webhook "guard.example.com" denied the request: no latest tag | webhook-denies | no latest tag
      failed calling webhook "guard.example.com": context deadline exceeded | callout-failing | times out
      failed calling webhook "guard.example.com": x509: certificate signed by unknown authority | callout-untrusted | caBundle is empty
      failed calling webhook "guard.example.com": http: server gave HTTP response to HTTPS client | callout-not-tls | plain HTTP
      failed calling webhook "removed.example.com": connection refused | creation-refused-earlier | no such obstacle
      something new | creation-refused | something new
      """)
  void aRefusalIsCheckedAgainstToday(String message, String code, String words) {
    assertOne(refused(message).and(HOOK.formatted("", 443)).alarms(), code, words);
  }

  @Test
  void aWebhookOnTheWrongPortIsHarmWithoutAVictim() {
    assertOne(Scene.of(HOOK.formatted("", 8443)).alarms(), "callout-port-missing", "only port 443");
  }

  @ParameterizedTest
  @CsvSource({
    "true, guard.sys.svc, ''",
    "false, guard.sys.svc, callout-untrusted",
    "true, guard.old.svc, callout-certificate-names"
  })
  void theServersCertificateMustFitBundleAndName(boolean sameCa, String host, String code) {
    CertificateAuthority ca = CertificateAuthority.create("ca");
    Identity server =
        (sameCa ? ca : CertificateAuthority.create("ca"))
            .issue(new Subject("guard", List.of(), List.of(host)), Duration.ofDays(90));
    Evidence evidence =
        Evidence.at(server.certificate().getNotBefore().toInstant().plus(Duration.ofDays(1)))
            .and(
                Scene.of(HOOK.formatted(base64(ca.certificatePem()), 443))
                    .and(
                        "{apiVersion: v1, kind: Secret, metadata: {name: tls, namespace: sys}, data: {tls.crt: '%s'}}"
                            .formatted(base64(server.certificatePem())))
                    .evidence());
    assertThat(
            Doctor.general().diagnose(evidence).findings().stream()
                .map(Finding::code)
                .collect(Collectors.joining()))
        .isEqualTo(code);
  }

  @Test
  void aDeadConversionWebhookIsNamed() {
    Scene scene =
        Scene.of(
            """
        apiVersion: apiextensions.k8s.io/v1
        kind: CustomResourceDefinition
        metadata: {name: widgets.example.com}
        spec:
          versions: [{name: v1, served: true}, {name: v2, served: true}]
          conversion: {webhook: {clientConfig: {service: {namespace: sys, name: gone}}}}
        """);
    assertOne(scene.alarms(), "callout-service-missing", "between v1 and v2");
  }

  private static String base64(String text) {
    return Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
  }
}
