package dev.slipway.doctor.rules.scheduling;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.core.finding.Finding;
import dev.slipway.doctor.Scene;
import java.util.List;
import org.junit.jupiter.api.Test;

class SchedulingRulesTest {
  private static String node(String name, String spec) {
    return """
        ---
        {apiVersion: v1, kind: Node, metadata: {name: %s, labels: {topology.kubernetes.io/zone: %s}}, spec: {%s},
         status: {allocatable: {cpu: 2, memory: 4Gi, pods: 9}, conditions: [{type: Ready, status: "True"}]}}
        """
        .formatted(name, name, spec);
  }

  private static String pending(String spec, String status) {
    return """
        ---
        {apiVersion: v1, kind: Pod, metadata: {name: web, namespace: shop, labels: {app: web}}, spec: {%s},
         status: {%s phase: Pending, conditions: [{type: PodScheduled, status: "False"}]}}
        """
        .formatted(spec, status);
  }

  private static String running(String node, String spec) {
    return """
        ---
        {apiVersion: v1, kind: Pod, metadata: {name: other, namespace: shop, labels: {app: web}}, spec: {nodeName: %s, %s},
         status: {phase: Running, conditions: [{type: Ready, status: "True"}]}}
        """
        .formatted(node, spec);
  }

  private static String requests(String amounts) {
    return "containers: [{name: main, resources: {requests: {%s}}}]".formatted(amounts);
  }

  private static void assertOneCause(String yaml, String code, String... words) {
    List<Finding> alarms = Scene.of(yaml).alarms();
    assertThat(alarms).extracting(Finding::code).containsExactly(code);
    assertThat(alarms.getFirst().message() + alarms.getFirst().fix()).contains(words);
  }

  @Test
  void aFullNodeIsToldFromOneThatIsTooSmall() {
    String full = node("a", "") + running("a", requests("memory: 3Gi"));
    assertOneCause(
        full + pending(requests("memory: 2Gi"), ""), "nodes-full", "1Gi of 4Gi", "Pod shop/other");
    assertOneCause(
        full + pending(requests("memory: 512Gi"), ""),
        "request-too-large",
        "4Gi allocatable",
        "512Mi");
  }

  @Test
  void aCordonIsTheCauseIfNothingElseIsInTheWay() {
    assertOneCause(
        node("a", "")
            + node("b", "unschedulable: true")
            + running("a", requests("cpu: 2"))
            + pending(requests("cpu: 1"), ""),
        "node-cordoned",
        "kubectl uncordon b");
  }

  @Test
  void anotherPodsAntiAffinityIsNamedAsItsOwn() {
    String shun =
        "affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: topology.kubernetes.io/zone, labelSelector: {}}]}}";
    assertOneCause(
        node("a", "") + running("a", shun) + pending("", ""),
        "anti-affinity-unmet",
        "of Pod shop/other keeps Pod shop/web off a");
  }

  @Test
  void tooFewDomainsCapEachOne() {
    String spread =
        "topologySpreadConstraints: [{maxSkew: 1, minDomains: 3, topologyKey: topology.kubernetes.io/zone, labelSelector: {matchLabels: {app: web}}}]";
    assertOneCause(
        node("a", "") + running("a", "") + pending(spread, ""),
        "spread-unmet",
        "minDomains 3",
        "only 1 domain");
  }

  @Test
  void aLabelWithAnOldPrefixGetsTodays() {
    assertOneCause(
        node("a", "") + pending("nodeSelector: {failure-domain.beta.kubernetes.io/zone: a}", ""),
        "node-label-unmatched",
        "topology.kubernetes.io/zone=a");
  }

  @Test
  void aVolumeHoldsItsPodToItsZone() {
    assertOneCause(
        node("a", "")
            + pending("volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]", "")
            + """
        ---
        {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data, namespace: shop}, spec: {volumeName: disk}}
        ---
        {apiVersion: v1, kind: PersistentVolume, metadata: {name: disk, labels: {topology.kubernetes.io/zone: b}}}
        """,
        "volume-node-conflict",
        "zone=b",
        "no node that exists");
  }

  @Test
  void aNodeNameMustExist() {
    assertOneCause(
        node("node1", "")
            + """
        ---
        {apiVersion: apps/v1, kind: Deployment, metadata: {name: web, namespace: shop}, spec: {template: {spec: {nodeName: node-1}}}}
        """,
        "node-missing",
        "nodeName node-1",
        "set it to node1");
  }

  @Test
  void preemptionAndAutoscalingAreNoTrouble() {
    String full = node("a", "") + running("a", requests("cpu: 2"));
    assertThat(Scene.of(full + pending(requests("cpu: 1"), "nominatedNodeName: a,")).alarms())
        .isEmpty();
    String scaling =
        full
            + pending(requests("cpu: 1"), "")
            + """
        ---
        {apiVersion: v1, kind: Event, metadata: {name: e, namespace: shop}, reason: TriggeredScaleUp, lastTimestamp: "WHEN",
         involvedObject: {apiVersion: v1, kind: Pod, namespace: shop, name: web}}
        """;
    assertThat(Scene.of(scaling.replace("WHEN", Scene.NOW.minusSeconds(200).toString())).alarms())
        .isEmpty();
    assertOneCause(
        scaling.replace("WHEN", Scene.NOW.minusSeconds(2000).toString()), "nodes-full", "1 cpu");
  }

  @Test
  void anUnwellNodeIsBlamedAndNotItsTaint() {
    String down =
        node("a", "taints: [{key: node.kubernetes.io/unreachable, effect: NoSchedule}]")
            .replace("\"True\"", "Unknown");
    assertThat(Scene.of(down + pending("", "")).alarms())
        .singleElement()
        .satisfies(
            finding -> {
              assertThat(finding.subject()).isEqualTo("Node a");
              assertThat(finding.symptoms()).contains("Pod shop/web is not scheduled");
            });
  }
}
