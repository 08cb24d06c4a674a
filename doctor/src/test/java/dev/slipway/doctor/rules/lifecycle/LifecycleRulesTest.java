package dev.slipway.doctor.rules.lifecycle;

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

class LifecycleRulesTest {
  private static Scene widget(String metadata, String body, int operators) {
    return Scene.of(
        """
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: widgets.acme.io}
      spec: {group: acme.io, names: {kind: Widget}, versions: [{name: v1, subresources: {status: {}}}]}
      ---
      {apiVersion: acme.io/v1, kind: Widget, metadata: {name: w, namespace: shop, %s}, %s}
      ---
      {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: r}, rules: [{apiGroups: [acme.io], verbs: [update]}]}
      ---
      apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRoleBinding
      metadata: {name: r}
      roleRef: {kind: ClusterRole, name: r}
      subjects: [{kind: ServiceAccount, name: default, namespace: sys}]
      ---
      {apiVersion: apps/v1, kind: Deployment, metadata: {name: brain, namespace: sys}, spec: {replicas: %s}, status: {readyReplicas: %<s}}
      """
            .formatted(metadata, body, operators));
  }

  private static String codes(List<Finding> findings) {
    return findings.stream().map(Finding::code).collect(Collectors.joining(" "));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      generation: 1 | spec: {} | 0 | operator-stopped
      generation: 1 | spec: {} | 1 | ''
      generation: 1 | status: {conditions: [{type: Ready, status: "False"}]} | 1 | unknown-trouble
      generation: 1 | spec: {suspend: true}, status: {conditions: [{type: Ready, status: "False"}]} | 1 | ''
      finalizers: [x], deletionTimestamp: "2026-01-01T11:59:30Z" | spec: {} | 0 | operator-stopped
      finalizers: [x], deletionTimestamp: "2026-01-01T11:59:30Z" | spec: {} | 1 | ''
      finalizers: [x], deletionTimestamp: "2026-01-01T11:59:55Z" | spec: {} | 0 | ''
      """)
  void aCustomResourceIsJudgedWithItsOperator(
      String metadata, String body, int operators, String expected) {
    assertThat(codes(widget(metadata, body, operators).alarms())).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      app: db | minAvailable: 1 | budget-blocks-drain
      app: db | maxUnavailable: 0 | budget-blocks-drain
      app: db | minAvailable: 100% | budget-blocks-drain
      app: db | maxUnavailable: 1 | budget-uncountable
      app: db | minAvailable: 0 | ''
      cnpg.io/cluster: db | minAvailable: 1 | ''
      """)
  void aBudgetMustLetSomePodGo(String labels, String limit, String expected) {
    Scene scene =
        Scene.of(
            """
        {apiVersion: v1, kind: Pod, metadata: {name: db, namespace: shop}, status: {conditions: [{type: Ready, status: "True"}]}}
        ---
        {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: db, namespace: shop, labels: {%s}}, spec: {selector: {}, %s }}
        """
                .formatted(labels, limit));
    assertThat(codes(scene.alarms())).isEqualTo(expected);
  }

  @Test
  void aDeadApiServiceIsTheOneCauseOfAStuckNamespace() {
    Scene scene =
        Scene.of(
            """
        apiVersion: apiregistration.k8s.io/v1
        kind: APIService
        metadata: {name: v1beta1.metrics.k8s.io}
        spec: {group: metrics.k8s.io, version: v1beta1, service: {namespace: sys, name: metrics}}
        status: {conditions: [{type: Available, status: "False", reason: ServiceNotFound}]}
        ---
        apiVersion: v1
        kind: Namespace
        metadata: {name: old, deletionTimestamp: "2026-01-01T11:00:00Z"}
        status:
          conditions: [{type: NamespaceDeletionDiscoveryFailure, status: "True", message: "metrics.k8s.io/v1beta1: stale"}]
        """);
    assertThat(codes(scene.alarms())).isEqualTo("callout-service-missing");
    assertThat(scene.alarms().getFirst().symptoms()).contains("Namespace old is still Terminating");
  }

  @ParameterizedTest
  @CsvSource({"1, metrics-api-missing", "2, autoscalers-compete"})
  void anAutoscalerNeedsMetricsAndItsTargetToItself(int scalers, String expected) {
    Scene scene =
        Scene.of(
            "{apiVersion: apps/v1, kind: Deployment, metadata: {name: web, namespace: shop}, status: {readyReplicas: 1}}");
    for (int i = 0; i < scalers; i++) {
      scene.and(
          """
          apiVersion: autoscaling/v2
          kind: HorizontalPodAutoscaler
          metadata: {name: web%s, namespace: shop}
          spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, metrics: [{type: External}]}
          """
              .formatted(i));
    }
    assertThat(codes(scene.alarms())).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({
    "30, a.example.com, ''",
    "30, a.b.example.com, certificate-names",
    "85, a.example.com, certificate-expiring",
    "91, a.example.com, certificate-out-of-date",
    "-1, a.example.com, certificate-out-of-date"
  })
  void anIngressNeedsACertificateForItsHostAndForToday(int day, String host, String expected) {
    Identity server =
        CertificateAuthority.create("ca")
            .issue(new Subject("web", List.of(), List.of("*.example.com")), Duration.ofDays(90));
    Scene scene =
        Scene.of(
            """
        {apiVersion: v1, kind: Secret, metadata: {name: tls, namespace: shop}, data: {tls.crt: '%s'}}
        ---
        {apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: web, namespace: shop}, spec: {tls: [{secretName: tls, hosts: [%s]}]}}
        """
                .formatted(
                    Base64.getEncoder().encodeToString(server.certificatePem().getBytes(UTF_8)),
                    host));
    Evidence evidence =
        Evidence.at(server.certificate().getNotBefore().toInstant().plus(Duration.ofDays(day)))
            .and(scene.evidence());
    assertThat(
            codes(
                Doctor.general().diagnose(evidence).findings().stream()
                    .filter(it -> it.code().startsWith("certificate"))
                    .toList()))
        .isEqualTo(expected);
  }
}
