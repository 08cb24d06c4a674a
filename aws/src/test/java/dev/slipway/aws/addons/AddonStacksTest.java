package dev.slipway.aws.addons;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.components.stack.Component;
import dev.slipway.components.stack.Stack;
import dev.slipway.components.stack.Unit;
import dev.slipway.core.finding.Finding;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class AddonStacksTest {
  private static final String NAME = "  name: demo.k8s.local";
  private static final String IRSA = "useServiceAccountExternalPermissions: true";
  private static final String ONE_WORKER = "maxSize: 1\n  minSize: 1\n  role: Node";
  private static final String TWO_WORKERS = "maxSize: 2\n  minSize: 2\n  role: Node";
  private static final String ALL =
      "  certManager: {enabled: true}\n  clusterAutoscaler: {enabled: true}\n  metricsServer: {enabled: true}";
  private static final String HARD_SPREAD =
      "{controller: {replicaCount: 2, topologySpreadConstraints: [{maxSkew: 1, topologyKey: kubernetes.io/hostname, whenUnsatisfiable: DoNotSchedule}]}}";

  private static String annotated(String addon, String value) {
    return NAME + "\n  annotations:\n    addons.slipway.dev/" + addon + ": '" + value + "'";
  }

  private static AddonStacks stacks(String... edits) {
    return AddonStacks.of(Cases.cluster(edits), "123456789012");
  }

  private static Unit ebs(String... edits) {
    return stacks(edits).rest().units().getFirst();
  }

  private static List<String> names(Stack stack) {
    return stack.components().stream().map(Component::name).toList();
  }

  private static List<Finding> errors(String... edits) {
    return Cases.read(edits).findings().stream().filter(Finding::isError).toList();
  }

  @Test
  void theCloudControllerComesBeforeAllOthers() {
    AddonStacks stacks = stacks("  channel: stable", ALL);

    assertThat(names(stacks.first())).containsExactly("cloud-controller");
    assertThat(stacks.first().units().getFirst().values().at("/image/tag").asString())
        .startsWith("v1.27.");
    assertThat(names(stacks.rest()))
        .containsExactly(
            "ebs-csi",
            "cluster-autoscaler",
            "termination-handler",
            "metrics-server",
            "cert-manager");
  }

  @Test
  void replicasFollowTheWorkers() {
    assertThat(ebs().values().at("/controller/replicaCount").asInt()).isEqualTo(1);
    assertThat(ebs(ONE_WORKER, TWO_WORKERS).values().at("/controller/replicaCount").asInt())
        .isEqualTo(2);
  }

  @Test
  void withoutAWorkerThatTakesAnyPodAllRunOnTheControlPlane() {
    assertThat(
            errors("  channel: stable", ALL, ONE_WORKER, "maxSize: 3\n  minSize: 0\n  role: Node"))
        .isEmpty();
    assertThat(
            errors(
                "  channel: stable",
                ALL,
                "role: Node",
                "role: Node\n  taints: ['gpu=yes:NoSchedule']"))
        .isEmpty();
  }

  @Test
  void twoHardSpreadReplicasNeedTwoWorkers() {
    assertThat(errors(NAME, annotated("ebs-csi", HARD_SPREAD)))
        .singleElement()
        .satisfies(
            error -> {
              assertThat(error.message())
                  .contains("ebs-csi-controller would stay Pending", "maxSkew 1");
              assertThat(error.position().line()).isEqualTo(7);
            });
    assertThat(errors(NAME, annotated("ebs-csi", HARD_SPREAD), ONE_WORKER, TWO_WORKERS)).isEmpty();
  }

  @Test
  void aControllerHasItsOwnRoleOrElseTheControlPlanesNetwork() {
    assertThat(ebs().values().at("/controller/env").toString())
        .contains(
            "arn:aws:iam::123456789012:role/ebs-csi-controller-sa.kube-system.sa.demo.k8s.local");

    Unit plain = ebs(IRSA, IRSA.replace("true", "false"));
    assertThat(plain.values().at("/controller/env")).isEmpty();
    assertThat(plain.values().at("/controller/nodeSelector").toString()).contains("control-plane");
    assertThat(plain.source().toString()).contains("hostNetwork: true");
  }

  @Test
  void thoseThatCallAwsGetTheProxy() {
    AddonStacks stacks =
        stacks(
            "  channel: stable",
            "  egressProxy: {httpProxy: {host: proxy.test, port: 3128}}\n  clusterAutoscaler: {enabled: true}");
    assertThat(Stream.concat(stacks.first().units().stream(), stacks.rest().units().stream()))
        .hasSize(4)
        .allSatisfy(
            unit ->
                assertThat(unit.values().toString())
                    .contains(
                        "http://proxy.test:3128", "api.internal.demo.k8s.local", "100.64.0.0/13")
                    .doesNotContain("nodes-us-east-1a"));
  }

  @Test
  void theCloudControllerMakesNoTokens() {
    assertThat(stacks().first().units().getFirst().values().path("clusterRoleRules").toString())
        .contains("nodes")
        .doesNotContain("serviceaccounts");
  }

  @Test
  void theEbsDriverGetsNothingThatStopsIt() {
    assertThat(
            ebs("  channel: stable", "  cloudLabels: {team: a, kubernetes.io/role: b}")
                .values()
                .at("/controller/extraVolumeTags")
                .propertyNames())
        .containsExactly("team");
    assertThat(
            errors(
                NAME,
                annotated("ebs-csi", "{node: {hostNetwork: true}}"),
                IRSA,
                IRSA.replace("true", "false")))
        .extracting(Finding::code)
        .containsExactly("addon-port-clash");
  }

  @Test
  void anAnnotationTurnsOneOff() {
    assertThat(stacks(NAME, annotated("cloud-controller", "off")).first().components()).isEmpty();
    assertThat(
            Cases.cluster(NAME, annotated("termination-handler", "off"))
                .addons()
                .terminationQueue())
        .isFalse();
  }

  @Test
  void aBadAnnotationIsAnError() {
    assertThat(errors(NAME, annotated("ebs", "off")))
        .extracting(Finding::code)
        .containsExactly("addon-unknown");
    assertThat(errors(NAME, annotated("ebs-csi", "a: [b")))
        .extracting(Finding::code)
        .containsExactly("bad-value");
  }
}
