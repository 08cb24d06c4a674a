package dev.slipway.doctor.rules.nodes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.core.finding.Finding;
import dev.slipway.core.json.Json;
import dev.slipway.core.pki.CertificateAuthority;
import dev.slipway.core.pki.Pem;
import dev.slipway.doctor.Doctor;
import dev.slipway.doctor.Scene;
import dev.slipway.doctor.evidence.Evidence;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class NodeRulesTest {
  private static final String NO_NETWORK =
      "container runtime network not ready: NetworkReady=false reason:NetworkPluginNotReady";
  private static final String PLUGIN =
      """
      ---
      {apiVersion: apps/v1, kind: DaemonSet, metadata: {name: kube-flannel-ds, namespace: net}, status: {desiredNumberScheduled: 1}}
      ---
      apiVersion: v1
      kind: Pod
      metadata: {name: flannel, namespace: net, ownerReferences: [{apiVersion: apps/v1, kind: DaemonSet, name: kube-flannel-ds, controller: true}]}
      """
          + crashing("a");

  private static String crashing(String node) {
    return """
        spec: {nodeName: %s, hostNetwork: true, containers: [{name: main}]}
        status:
          phase: Running
          containerStatuses: [{name: main, restartCount: 5, state: {waiting: {reason: CrashLoopBackOff}}, lastState: {terminated: {exitCode: 1}}}]
        """
        .formatted(node);
  }

  private static String node(String name, String ready, String message, String spec) {
    return """
        ---
        apiVersion: v1
        kind: Node
        metadata: {name: %s}
        spec: {%s}
        status:
          nodeInfo: {kubeletVersion: v1.30.2}
          conditions:
          - {type: Ready, status: "%s", message: "%s"}
        """
        .formatted(name, spec, ready, message);
  }

  private static String ready(String name, String spec) {
    return node(name, "True", "", spec);
  }

  private static String starting(String node) {
    return """
        ---
        {apiVersion: v1, kind: Pod, metadata: {name: web, namespace: shop}, spec: {nodeName: "%s", containers: [{name: main}]}, status: {phase: Pending}}
        """
        .formatted(node);
  }

  private static String lease(String namespace, String name, int age) {
    return """
        ---
        {apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: %s, namespace: %s}, spec: {leaseDurationSeconds: 15, renewTime: "%s"}}
        """
        .formatted(name, namespace, Scene.NOW.minusSeconds(age));
  }

  private static Finding only(Scene scene, String code) {
    List<Finding> alarms = scene.alarms();
    assertThat(alarms).extracting(Finding::code).containsExactly(code);
    return alarms.getFirst();
  }

  private static List<String> codes(Evidence evidence) {
    return Doctor.general().diagnose(evidence).findings().stream().map(Finding::code).toList();
  }

  @Test
  void aSilentKubeletExplainsItsPods() {
    Finding found =
        only(
            Scene.of(
                node("a", "Unknown", "", "")
                    + ready("b", "")
                    + starting("a")
                    + lease("kube-node-lease", "a", 600)),
            "kubelet-silent");

    assertThat(found.message()).contains("node a stopped reporting 10 minutes ago");
    assertThat(found.symptoms()).anyMatch(line -> line.startsWith("Pod shop/web"));
  }

  @Test
  void nodesThatAreAllSilentAreOneFinding() {
    only(Scene.of(node("a", "Unknown", "", "") + node("b", "Unknown", "", "")), "all-nodes-silent");
  }

  @Test
  void nodesThatJoinLeaveOrAreCordonedAreNoAlarm() {
    String joining =
        node("a", "False", NO_NETWORK, "")
            .replace(
                "{name: a}",
                "{name: a, creationTimestamp: \"" + Scene.NOW.minusSeconds(20) + "\"}");
    Scene scene =
        Scene.of(
            joining
                + node("b", "Unknown", "", "taints: [{key: ToBeDeletedByClusterAutoscaler}]")
                + ready("c", "unschedulable: true"));

    assertThat(codes(scene.evidence()))
        .containsExactlyInAnyOrder("still-starting", "node-cordoned");
  }

  @Test
  void aMissingNetworkPluginIsOneFinding() {
    only(
        Scene.of(
            node("a", "False", NO_NETWORK, "")
                + node("b", "False", NO_NETWORK, "")
                + starting("a")),
        "network-plugin-missing");
  }

  @Test
  void aCrashingNetworkPluginIsTheCauseAndItsNodeASymptom() {
    assertThat(Scene.of(node("a", "False", NO_NETWORK, "") + PLUGIN + starting("a")).alarms())
        .singleElement()
        .satisfies(
            found -> {
              assertThat(found.subject()).isEqualTo("DaemonSet net/kube-flannel-ds");
              assertThat(found.symptoms())
                  .anyMatch(line -> line.startsWith("Node a is NotReady"))
                  .anyMatch(line -> line.startsWith("Pod shop/web"));
            });
  }

  @Test
  void aPluginThatAsksForAPodRangeLeadsToTheControllerManager() {
    Scene scene =
        Scene.of(node("a", "False", NO_NETWORK, "") + PLUGIN)
            .log(
                "net",
                "flannel",
                "main",
                "Error registering network: failed to acquire lease: node \"a\" pod cidr not assigned");

    assertThat(only(scene, "pod-range-missing").fix()).contains("--allocate-node-cidrs");
  }

  @Test
  void onlyRangesThatShareAddressesOverlap() {
    Scene scene =
        Scene.of(
            ready("a", "podCIDR: 10.0.0.0/23")
                + ready("b", "podCIDRs: [10.0.1.0/24, 'a00::/64']")
                + ready("c", "podCIDR: 10.0.2.0/24")
                + ready("d", "podCIDR: nonsense"));

    assertThat(only(scene, "pod-ranges-overlap").message())
        .contains("10.0.1.0/24 of node b overlaps 10.0.0.0/23 of node a");
  }

  @Test
  void aSandboxErrorIsTheNodes() {
    String event =
        """
        ---
        apiVersion: v1
        kind: Event
        metadata: {name: e, namespace: shop}
        involvedObject: {apiVersion: v1, kind: Pod, namespace: shop, name: web}
        type: Warning
        reason: FailedCreatePodSandBox
        message: 'failed to setup network for sandbox "1": plugin type="bridge" failed (add): %s'
        """;
    String scene = ready("a", "") + starting("a");

    only(
        Scene.of(
            scene + event.formatted("no IP addresses available in range set: 10.0.0.1-10.0.0.6")),
        "pod-addresses-used-up");
    assertThat(
            only(
                    Scene.of(
                        scene
                            + event.formatted(
                                "failed to find plugin \"bridge\" in path [/usr/lib/cni]")),
                    "cni-program-missing")
                .message())
        .endsWith("\"bridge\" in path [/usr/lib/cni].");
    only(Scene.of(scene + event.formatted("something new")), "cni-fails");
  }

  @Test
  void pressureDoesNotExplainAPodThatCrashes() {
    Scene scene =
        Scene.of(ready("a", "") + "  - {type: DiskPressure, status: \"True\"}\n" + PLUGIN);

    assertThat(scene.alarms())
        .extracting(Finding::subject)
        .containsExactlyInAnyOrder("Node a", "DaemonSet net/kube-flannel-ds");
  }

  @Test
  void havingNoNodesMattersOnlyWhilePodsWait() {
    assertThat(Scene.of("").alarms()).isEmpty();
    only(Scene.of(starting("")), "no-nodes");
  }

  @Test
  void aStaleLeaseExplainsAWorkloadThatNobodyHasSeen() {
    String workload =
        "---\n{apiVersion: apps/v1, kind: Deployment, metadata: {name: web, namespace: shop, generation: 1}}\n";
    Scene scene =
        Scene.of(
            lease("kube-system", "kube-controller-manager", 40)
                + lease("kube-system", "kube-scheduler", 1)
                + workload);

    assertThat(only(scene, "component-not-leading").symptoms())
        .anyMatch(line -> line.startsWith("Deployment shop/web"));
  }

  @Test
  void aSlowCollectionMakesNoLeaseStale() {
    assertThat(
            Scene.of(
                    lease("kube-system", "kube-controller-manager", 40)
                        + lease("kube-system", "kube-scheduler", 39))
                .alarms())
        .isEmpty();
  }

  @Test
  void aStaticPodThatRefusesAFlagIsWhyNobodyLeads() {
    Scene scene =
        Scene.of(
                ready("a", "")
                    + lease("kube-system", "kube-scheduler", 300)
                    + "---\napiVersion: v1\nkind: Pod\nmetadata: {name: kube-scheduler-a, namespace: kube-system}\n"
                    + crashing("a"))
            .log("kube-system", "kube-scheduler-a", "main", "Error: unknown flag: --port");

    assertThat(only(scene, "settings-refused").message())
        .isEqualTo("kube-scheduler on a refuses its settings: Error: unknown flag: --port");
  }

  @Test
  void aRequestThatNobodyApprovesIsAWarning() {
    String request =
        """
        ---
        apiVersion: certificates.k8s.io/v1
        kind: CertificateSigningRequest
        metadata: {name: csr-1}
        spec: {signerName: kubernetes.io/kubelet-serving, username: "system:node:a"}
        """;

    assertThat(only(Scene.of(ready("a", "") + request), "kubelet-certificate-pending").fix())
        .contains("certificate approve csr-1");
    assertThat(
            Scene.of(ready("a", "") + request + "status: {conditions: [{type: Approved}]}")
                .alarms())
        .isEmpty();
  }

  @Test
  void aKubeletMayBeThreeReleasesBehindAndNoneAhead() {
    Function<String, List<String>> under =
        version ->
            codes(
                new Evidence(
                    Scene.NOW.toString(),
                    version,
                    Map.of(),
                    List.of(),
                    Scene.of(ready("a", "")).evidence().listings(),
                    List.of(),
                    Map.of(),
                    List.of()));

    assertThat(under.apply("v1.33.1-eks-1")).isEmpty();
    assertThat(under.apply("v1.34.0")).containsExactly("version-skew");
    assertThat(under.apply("v1.29.9")).containsExactly("version-skew");
  }

  @Test
  void aFailingReadinessCheckIsNamed() {
    assertThat(
            codes(
                Evidence.at(Scene.NOW)
                    .withExhibit(
                        "readyz", Map.of("text", "[+]ping ok\n[-]etcd failed: reason withheld"))))
        .containsExactly("etcd-unusable");
    assertThat(codes(Evidence.at(Scene.NOW).withExhibit("readyz", Map.of("text", "[+]etcd ok"))))
        .isEmpty();
  }

  @Test
  void theClustersAuthorityIsReportedNearItsEnd() {
    String pem = CertificateAuthority.create("kubernetes").certificatePem();
    Instant end = Pem.certificates(pem).getFirst().getNotAfter().toInstant();
    Evidence objects =
        Scene.of(
                "{apiVersion: v1, kind: ConfigMap, metadata: {name: kube-root-ca.crt, namespace: a}, data: {ca.crt: "
                    + Json.tree(pem)
                    + "}}")
            .evidence();

    assertThat(codes(Evidence.at(end.minus(Duration.ofDays(100))).and(objects))).isEmpty();
    assertThat(codes(Evidence.at(end.minus(Duration.ofDays(10))).and(objects)))
        .containsExactly("authority-expiring");
    assertThat(codes(Evidence.at(end.plusSeconds(1)).and(objects)))
        .containsExactly("authority-expired");
  }
}
