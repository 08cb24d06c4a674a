package dev.slipway.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.core.finding.Finding;
import dev.slipway.doctor.evidence.Evidence;
import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.graph.Diagnosis;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

/**
 * What looks like a fault and is none, or mends itself, each beside the fault that it resembles.
 */
class LookAlikesTest {
  private static final String YOUNG = "creationTimestamp: '2026-01-01T11:59:30Z'";
  private static final String READY = "phase: Running, conditions: [{type: Ready, status: 'True'}]";
  private static final String PENDING = "phase: Pending";

  private static String object(String api, String kind, String metadata, String rest) {
    return "---\n{apiVersion: %s, kind: %s, metadata: {%s}, %s}\n"
        .formatted(api, kind, metadata, rest);
  }

  private static String node(String name, String metadata, String spec) {
    return object(
        "v1",
        "Node",
        "name: %s, labels: {host: %s}, %s".formatted(name, name, metadata),
        "spec: {%s}, status: {allocatable: {cpu: '1', pods: '9'}, conditions: [{type: Ready, status: 'True'}]}"
            .formatted(spec));
  }

  private static String owned(String kind, String name) {
    return "ownerReferences: [{apiVersion: apps/v1, kind: %s, name: %s, controller: true}]"
        .formatted(kind, name);
  }

  /** At its second revision. */
  private static String web(int replicas, int ready, int maxUnavailable) {
    String metadata =
        "name: %s, namespace: shop, annotations: {deployment.kubernetes.io/revision: '%s'}, %s";
    return object(
            "apps/v1",
            "Deployment",
            metadata.formatted("web", 2, YOUNG),
            "spec: {replicas: %s, strategy: {rollingUpdate: {maxUnavailable: %s}}}, status: {readyReplicas: %s}"
                .formatted(replicas, maxUnavailable, ready))
        + object(
            "apps/v1",
            "ReplicaSet",
            metadata.formatted("web-1", 1, owned("Deployment", "web")),
            "spec: {replicas: 0}")
        + object(
            "apps/v1",
            "ReplicaSet",
            metadata.formatted("web-2", 2, owned("Deployment", "web")),
            "spec: {replicas: 0}");
  }

  private static String replica(String name, int revision, String spec, String status) {
    return object(
        "v1",
        "Pod",
        "name: %s, namespace: shop, labels: {app: web, pod-template-hash: r%s}, %s, %s"
            .formatted(name, revision, YOUNG, owned("ReplicaSet", "web-" + revision)),
        "spec: {%s}, status: {%s}".formatted(spec, status));
  }

  private static String pod(String spec, String status) {
    return object(
        "v1",
        "Pod",
        "name: p, namespace: shop, " + YOUNG,
        "spec: {%s}, status: {%s}".formatted(spec, status));
  }

  private static List<String> codes(String yaml) {
    return Scene.of(yaml).alarms().stream().map(Finding::code).toList();
  }

  private static boolean endsAWait(String yaml, String code) {
    return Doctor.general().diagnose(Scene.of(yaml).evidence()).verdicts().stream()
        .filter(verdict -> verdict.finding().code().equals(code))
        .map(Diagnosis.Verdict::lasting)
        .findFirst()
        .orElseThrow();
  }

  private static String failsToPull(int revision, String error) {
    return node("a", "", "")
        + web(1, 0, 1)
        + replica(
            "p",
            revision,
            "nodeName: a, containers: [{name: c, image: r.example/web:1}]",
            "phase: Pending, containerStatuses: [{name: c, state: {waiting: {reason: ErrImagePull, message: '%s'}}}]"
                .formatted(error));
  }

  @Test
  void aFaultOfTheOldRevisionDoesNotEndTheUpgradeThatMendsIt() {
    assertThat(endsAWait(failsToPull(1, "not found"), "image-not-found")).isFalse();
    assertThat(endsAWait(failsToPull(2, "not found"), "image-not-found")).isTrue();
  }

  @Test
  void anOverloadedRegistryMayRecover() {
    assertThat(endsAWait(failsToPull(2, "status: 503 Service Unavailable"), "registry-unreachable"))
        .isFalse();
    assertThat(endsAWait(failsToPull(2, "connection refused"), "registry-unreachable")).isTrue();
  }

  @Test
  void aSurgePodWaitsForItsTurn() {
    for (String spec :
        List.of(
            "containers: [{name: c, resources: {requests: {cpu: 600m}}}]",
            "affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: host, labelSelector: {matchLabels: {app: web}}}]}}")) {
      String pods =
          node("a", "", "")
              + node("b", "", "")
              + replica("old", 1, "nodeName: a, " + spec, READY)
              + replica("new", 2, "nodeName: b, " + spec, "phase: Running")
              + replica("next", 2, spec, PENDING);

      assertThat(codes(pods + web(2, 1, 1))).isEmpty();
      assertThat(codes(pods + web(3, 1, 1))).hasSize(1);
    }
  }

  @Test
  void aRolloutFreesQuota() {
    String scene =
        node("a", "", "")
            + web(2, 1, 1).replace("replicas: 0", "replicas: 1")
            + object(
                "v1",
                "ResourceQuota",
                "name: q, namespace: shop",
                "spec: {hard: {pods: '1'}}, status: {used: {pods: '1'}}");

    assertThat(endsAWait(scene + replica("p", 1, "nodeName: a", READY), "quota-exceeded"))
        .isFalse();
  }

  @Test
  void aNewNodeKeepsItsStartUpTaintForAWhile() {
    String taint = "taints: [{key: node.cilium.io/agent-not-ready, effect: NoSchedule}]";

    assertThat(codes(node("a", YOUNG, taint) + pod("", PENDING))).isEmpty();
    assertThat(codes(node("a", "", taint) + pod("", PENDING)))
        .containsExactly("taint-not-tolerated");
  }

  @Test
  void aNewNodeHasNoAddressesYet() {
    String pod =
        pod("nodeName: a", PENDING)
            + object(
                "v1",
                "Event",
                "name: e, namespace: shop",
                "involvedObject: {apiVersion: v1, kind: Pod, namespace: shop, name: p}, reason: FailedCreatePodSandBox, message: 'failed to setup network for sandbox: failed to assign an IP address'");

    assertThat(codes(node("a", YOUNG, "") + pod)).isEmpty();
    assertThat(codes(node("a", "", "") + pod)).containsExactly("pod-addresses-used-up");
  }

  @Test
  void fargateAndKarpenterMakeANodeForThePod() {
    String fargate = "schedulerName: fargate-scheduler";
    String karpenter =
        object(
            "apiextensions.k8s.io/v1",
            "CustomResourceDefinition",
            "name: nodepools.karpenter.sh",
            "spec: {}");

    assertThat(codes(pod(fargate, PENDING + ", nominatedNodeName: f"))).isEmpty();
    assertThat(codes(pod(fargate, PENDING))).containsExactly("scheduler-missing");
    assertThat(codes(karpenter + pod("", PENDING))).isEmpty();
    assertThat(codes(pod("", PENDING))).containsExactly("no-nodes");
  }

  @Test
  void aPlaceholderWaitsByDesign() {
    String spec = "containers: [{name: c, image: pause, resources: {requests: {cpu: 600m}}}]";
    String full = node("a", "", "") + replica("busy", 1, "nodeName: a, " + spec, READY);

    assertThat(codes(full + pod("priority: -1, " + spec, PENDING))).isEmpty();
    assertThat(codes(full + pod(spec, PENDING))).containsExactly("nodes-full");
  }

  @Test
  void istiosOwnBudgetMattersOnceANodeIsDrained() {
    String scene =
        web(1, 1, 1)
            + replica("p", 2, "nodeName: a", READY)
            + object(
                "policy/v1",
                "PodDisruptionBudget",
                "name: istiod, namespace: shop, labels: {istio.io/rev: default}",
                "spec: {minAvailable: 1, selector: {matchLabels: {app: web}}}");

    assertThat(codes(scene + node("a", "", ""))).isEmpty();
    assertThat(codes(scene + node("a", "", "unschedulable: true")))
        .containsExactly("budget-blocks-drain");
  }

  @Test
  void openShiftKeepsFailedInstallersAsARecord() {
    String installer =
        "name: installer-3, namespace: openshift-etcd, ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: revision-status-3}]";

    assertThat(codes(object("v1", "Pod", installer, "status: {phase: Failed}"))).isEmpty();
    assertThat(codes(pod("", "phase: Failed"))).containsExactly("unknown-trouble");
  }

  @Test
  void aProvisionerMayRunWhereTheUserCannotLook() {
    String scene =
        object(
                "storage.k8s.io/v1",
                "StorageClass",
                "name: local",
                "provisioner: rancher.io/local-path")
            + object(
                "v1",
                "PersistentVolumeClaim",
                "name: data, namespace: shop, " + YOUNG,
                "spec: {storageClassName: local}, status: {phase: Pending}");

    assertThat(Scene.of(scene).hiding(Kinds.POD).alarms()).isEmpty();
    assertThat(codes(scene)).containsExactly("provisioner-missing");
  }

  @Test
  void aReplicaWhoseLogWasNotReadSharesTheCauseOfOneWhoseLogWas() {
    String spec =
        "nodeName: a, containers: [{name: c, env: [{name: DB, value: 'http://db.shop.svc:80'}]}]";
    String status =
        "phase: Running, containerStatuses: [{name: c, restartCount: 5, lastState: {terminated: {exitCode: 2}}}]";
    Scene scene =
        Scene.of(
                node("a", "", "")
                    + web(2, 0, 1)
                    + replica("read", 2, spec, status)
                    + replica("unread", 2, spec, status))
            .log("shop", "read", "c", "dial tcp: lookup db.shop.svc: no such host");

    assertThat(scene.alarms())
        .singleElement()
        .satisfies(
            finding -> {
              assertThat(finding.code()).isEqualTo("service-missing");
              assertThat(finding.symptoms()).anyMatch(line -> line.contains("like 1 other"));
            });
  }

  @Test
  void aFinalizersControllerMayRunWhereTheUserCannotLook() {
    Evidence whole =
        Scene.of(
                object(
                    "v1",
                    "ConfigMap",
                    "name: c, namespace: shop, finalizers: [acme.io/keep], deletionTimestamp: '2026-01-01T11:00:00Z'",
                    "data: {}"))
            .evidence();
    Evidence own =
        whole
            .without(Set.of("Deployment"))
            .withListings(List.of(new Evidence.Listing("Deployment", "shop", true, List.of())));

    assertThat(Doctor.general().diagnose(own).findings())
        .extracting(Finding::code)
        .containsExactly("unknown-trouble");
    assertThat(Doctor.general().diagnose(whole).findings())
        .extracting(Finding::code)
        .containsExactly("finalizer-abandoned");
  }

  @Test
  void anOperatorKeepsDaemonSetsForFeaturesThatNoNodeHas() {
    String node = node("a", "", "").replace("host: a", "nvidia.com/mig.capable: 'false'");
    String idle =
        "spec: {template: {spec: {nodeSelector: {nvidia.com/mps.capable: 'true'}}}}, status: {observedGeneration: 1}";
    String name = "name: mps, namespace: gpu, ";

    assertThat(
            codes(
                node + object("apps/v1", "DaemonSet", name + owned("ClusterPolicy", "gpu"), idle)))
        .isEmpty();
    assertThat(codes(node + object("apps/v1", "DaemonSet", name, idle)))
        .containsExactly("daemon-set-matches-no-node");
  }
}
