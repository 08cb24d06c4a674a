package dev.slipway.cli.lab;

import static dev.slipway.cli.lab.LabCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.core.json.Json;
import dev.slipway.testing.Exited;
import dev.slipway.testing.Servers;
import java.io.IOException;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.JsonNode;

/** A local hub that drives real pods moves onto Kubernetes, and is restored there. */
@Tag("long")
class HubMoveJourneyTest {
  @RegisterExtension static final Lab LAB = new Lab(1);

  private static final String WORKLOAD =
      """
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: NAME}
      spec:
        selector: {matchLabels: {app: NAME}}
        template:
          metadata: {labels: {app: NAME}}
          spec:
            containers: [{name: main, image: '10.77.0.1:5000/busybox:lab', command: [sleep, '3600']}]
      ---
      apiVersion: policy.karmada.io/v1alpha1
      kind: PropagationPolicy
      metadata: {name: NAME}
      spec:
        resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: NAME}]
        placement: {}
      """;

  private LabHub site;

  @AfterEach
  void close() throws IOException, InterruptedException {
    if (site != null) {
      site.close();
    }
  }

  @Test
  @Timeout(value = 40, unit = TimeUnit.MINUTES)
  void aHubMovesAndIsRestoredWithoutTouchingAWorkload() throws IOException {
    LAB.set("SLIPWAY_BINARIES", Servers.binaries().toString());
    site = new LabHub(LAB, 0);
    // The host is the one member too.
    LabCluster member = site.host();
    Exited.run(LAB.slipway("up", "--members", "0"), "").successfully();
    LabCluster local = new LabCluster(LAB, LAB.kubeconfig("hub"));
    LabHub.run(
        site.fleet(local, "join one", "--cluster-kubeconfig", member.kubeconfig().toString()));
    deploy(local, "web");
    String uids = uids(local);
    String copy = copyOn(member, "web");
    Exited.run(LAB.slipway("fleet", "backup", "local.backup"), "").successfully();

    LabCluster hub =
        site.hubIn(
            LabHub.run(site.installing("restore local.backup --replicas 1 --etcd-members 3")));

    assertThat(uids(hub)).isEqualTo(uids);
    assertThat(LabHub.refusal(LAB.slipway("up", "-o", "json"))).containsExactly("hub-moved");
    assertThat(local.attempt("", "get namespaces").code()).isNotZero();

    LabHub.run(site.fleet(member, "backup hosted.backup"));
    deploy(hub, "later");
    assertThat(copyOn(member, "web")).isEqualTo(copy);
    String later = copyOn(member, "later");
    aMemberOfEtcdRejoins(hub);
    long seen = revisionOf(hub);
    assertThat(
            LabHub.refusal(LAB.slipway("fleet", "restore", "hosted.backup", "--yes", "-o", "json")))
        .contains("hub-still-running");

    JsonNode restored = LabHub.run(site.installing("restore hosted.backup"));

    assertThat(Lab.values(restored.path("findings"), "code")).containsExactly("backup-stale");
    assertThat(uids(hub)).isEqualTo(uids);
    assertThat(revisionOf(hub)).isGreaterThan(seen);
    deploy(hub, "last");
    assertThat(copyOn(member, "web")).isEqualTo(copy);
    assertThat(copyOn(member, "later")).isEqualTo(later);

    movesToAnExternalEtcd(uids);
    assertThat(copyOn(member, "web")).isEqualTo(copy);
  }

  private void aMemberOfEtcdRejoins(LabCluster hub) {
    LabCluster host = site.host();
    String inHub = " -n " + LabHub.NAMESPACE;
    LAB.on(1, "rm -rf /var/lib/slipway-hub/*/etcd-0");
    host.kubectl("delete pod hub-etcd-0" + inHub);
    eventually(
        () -> assertThat(host.kubectl("logs hub-etcd-0 -c rejoin" + inHub)).contains("joins anew"));
    host.kubectl("wait pod hub-etcd-0 --for=condition=Ready --timeout=280s" + inHub);
    // Without the third member, a write needs the one that has rejoined.
    host.kubectl("scale statefulset hub-etcd --replicas=2" + inHub);
    eventually(() -> assertThat(host.kubectl("get pods -o name" + inHub)).doesNotContain("etcd-2"));
    eventually(() -> hub.kubectl("label namespace default --overwrite rejoined=true"));
  }

  private void movesToAnExternalEtcd(String uids) throws IOException {
    LabCluster host = site.host();
    try (LabEtcd etcd = new LabEtcd(LAB)) {
      String restore = "restore hosted.backup -n moved --replicas 1 " + etcd.options();
      assertThat(LabHub.refusal(site.installing(restore))).contains("hub-still-running");
      assertThat(LabHub.run(site.fleet(host, "deinit --yes --delete-data")).path("findings"))
          .isEmpty();
      assertThat(LAB.on(1, "find /var/lib/slipway-hub -type f")).isEmpty();
      LabCluster hub = site.hubIn(LabHub.run(site.installing(restore)));
      assertThat(uids(hub)).isEqualTo(uids);
      assertThat(host.kubectl("get statefulsets -n moved -o name")).isEmpty();
      deploy(hub, "external");
      assertThat(
              Json.number(
                  LabHub.run(site.fleet(host, "backup external.backup -n moved")).path("objects")))
          .isPositive();

      assertThat(LabHub.refusal(site.installing("init " + etcd.options())))
          .containsExactly("etcd-not-empty");
      assertThat(
              LabHub.run(site.fleet(host, "deinit --yes --delete-data -n moved")).path("findings"))
          .isEmpty();
      assertThat(
              LabHub.refusal(
                  site.fleet(host, "init --image " + LabHub.IMAGE + " " + etcd.options())))
          .containsExactly("not-confirmed");
    }
  }

  private static void deploy(LabCluster hub, String name) {
    hub.apply(WORKLOAD.replace("NAME", name));
    eventually(
        () ->
            assertThat(Json.number(hub.get("deployment " + name).at("/status/readyReplicas")))
                .isOne());
  }

  private static String uids(LabCluster hub) {
    return hub.kubectl(
        "get deployments,propagationpolicies,resourcebindings,clusters -o jsonpath={.items[*].metadata.uid}");
  }

  private static String copyOn(LabCluster member, String name) {
    return member.kubectl(
            "get deployment " + name + " -o jsonpath={.metadata.uid},{.metadata.generation}")
        + member.kubectl("get pods -o name -l app=" + name);
  }

  private static long revisionOf(LabCluster hub) {
    return Long.parseLong(
        Json.text(
            Json.parse(hub.kubectl("get --raw /api/v1/namespaces"))
                .at("/metadata/resourceVersion")));
  }
}
