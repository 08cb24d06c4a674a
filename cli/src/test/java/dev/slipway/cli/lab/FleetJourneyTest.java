package dev.slipway.cli.lab;

import static dev.slipway.cli.lab.LabCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.core.json.Json;
import dev.slipway.kube.object.Condition;
import dev.slipway.kube.object.KubeObject;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A hub in one cluster runs real pods on a push and a pull member, through failures of both. */
@Tag("long")
class FleetJourneyTest {
  private static final String IMAGE = LabCluster.REGISTRY + "/busybox:lab";
  private static final String WORKLOAD =
      """
      ---
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: %1$s}
      spec:
        replicas: 2
        selector: {matchLabels: {app: %1$s}}
        template:
          metadata: {labels: {app: %1$s}}
          spec:
            terminationGracePeriodSeconds: 0
            containers: [{name: web, image: "%2$s", command: [httpd, -f]}]
      ---
      apiVersion: policy.karmada.io/v1alpha1
      kind: PropagationPolicy
      metadata: {name: %1$s}
      spec:
        resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: %1$s}]
        placement: {replicaScheduling: {replicaSchedulingType: Divided}}
        %3$s
      """;

  @RegisterExtension static final Lab LAB = new Lab(3);

  /** One member, with the number of its host. */
  private record Member(String name, int host, LabCluster cluster) {
    void awaitRunning(String workload, int replicas) {
      eventually(
          () ->
              assertThat(cluster.get("pods -l app=" + workload).path("items"))
                  .as("%s on %s", workload, name)
                  .hasSize(replicas)
                  .allMatch(pod -> Json.isTrue(pod.at("/status/containerStatuses/0/ready"))));
    }

    /** These change if a pod is made anew, or restarts. */
    List<String> containers(String workload) {
      return cluster.get("pods -l app=" + workload).findValuesAsString("containerID");
    }
  }

  private LabHub site;
  private LabCluster hub;

  @AfterEach
  void close() throws IOException, InterruptedException {
    if (site != null) {
      site.close();
    }
  }

  @Test
  @Timeout(value = 40, unit = TimeUnit.MINUTES)
  void replicasOutliveEitherCableAndABadImageStopsAtTheFirstStage() {
    site = new LabHub(LAB, 2);
    hub = site.init("--replicas", "1");
    Member push = new Member("push", 2, site.member(1));
    Member pull = new Member("pull", 3, site.member(2));
    fleet("join push --cluster-kubeconfig " + push.cluster().kubeconfig());
    register(pull);

    hub.apply(
        WORKLOAD.formatted("moving", IMAGE, "failover: {cluster: {failback: {afterSeconds: 1}}}")
            + WORKLOAD.formatted("staying", IMAGE, "")
            + WORKLOAD.formatted(
                "staged",
                IMAGE,
                "rollout: {progressDeadlineSeconds: 20, stages: [{name: first, clusterAffinity: {clusterNames: [pull]}}]}"));
    for (String workload : List.of("moving", "staying", "staged")) {
      push.awaitRunning(workload, 1);
      pull.awaitRunning(workload, 1);
    }

    losesItsCable(push, pull, "ClusterNotReachable");
    losesItsCable(pull, push, "AgentSilent");
    aBadImageStopsAt(pull, push);

    List<String> running = pull.containers("staying");
    fleet("unregister pull --cluster-kubeconfig " + pull.cluster().kubeconfig());
    assertThat(pull.cluster().kubectl("get deployments -n slipway-agent -o name")).isEmpty();
    assertThat(pull.containers("staying")).isEqualTo(running);
  }

  /** The first try names an address that this machine reaches, and the member's pods do not. */
  private void register(Member member) {
    JsonNode token = fleet("token create");
    String server = Json.text(token.path("server"));
    ProcessBuilder command =
        LAB.slipway(
            "fleet",
            "register",
            server,
            "-o",
            "json",
            "--token",
            Json.text(token.path("token")),
            "--discovery-token-ca-cert-hash",
            Json.text(token.at("/caCertHashes/0")),
            "--cluster-name",
            member.name(),
            "--cluster-kubeconfig",
            member.cluster().kubeconfig().toString(),
            "--image",
            LabHub.IMAGE);
    LAB.on(
        member.host(),
        "iptables -t raw -A PREROUTING -d %s -j DROP".formatted(URI.create(server).getHost()));
    assertThat(LabHub.refusal(command)).contains("agent-cannot-reach-hub");
    LAB.on(member.host(), "iptables -t raw -F PREROUTING");
    LabHub.run(command);
  }

  private void losesItsCable(Member lost, Member other, String reason) {
    List<String> staying = lost.containers("staying");
    List<String> standing = other.containers("moving");

    LAB.lab("cut", lost.host());
    eventually(() -> assertThat(ready(lost).reason()).isEqualTo(reason));
    assertThat(hub.kubectl("get clusters -o wide")).contains(ready(lost).message());
    other.awaitRunning("moving", 2);
    other.awaitRunning("staying", 1);
    eventually(
        () ->
            assertThat(Json.number(hub.get("deployment staying").at("/status/readyReplicas")))
                .isEqualTo(1));
    assertThat(other.containers("moving")).containsAll(standing);
    assertThat(fleet("why deployment/staying").path("notes").toString())
        .contains("Failover is off");

    LAB.lab("heal", lost.host());
    other.awaitRunning("moving", 1);
    lost.awaitRunning("moving", 1);
    hub.kubectl("rollout status deployment/staying --timeout=4m");
    assertThat(lost.containers("staying")).isEqualTo(staying);
  }

  private void aBadImageStopsAt(Member first, Member later) {
    List<String> untouched = later.containers("staged");
    String absent = LabCluster.REGISTRY + "/busybox:absent";

    hub.kubectl("set image deployment/staged web=" + absent);

    eventually(
        () ->
            assertThat(first.cluster().kubectl("get deployment staged -o wide")).contains(absent));
    assertThat(LabHub.refusal(site.fleet(hub, "rollout status deployment/staged --watch")))
        .contains("rollout-failed");
    assertThat(later.cluster().kubectl("get deployment staged -o wide")).contains(IMAGE);
    assertThat(later.containers("staged")).isEqualTo(untouched);

    fleet("rollout undo deployment/staged");
    first.awaitRunning("staged", 1);
    assertThat(hub.kubectl("get deployment staged -o wide")).contains(absent);
  }

  private Condition ready(Member member) {
    return Condition.find(new KubeObject((ObjectNode) hub.get("cluster " + member.name())), "Ready")
        .orElseThrow();
  }

  private JsonNode fleet(String words) {
    return LabHub.run(site.fleet(hub, words));
  }
}
