package dev.slipway.cli.lab;

import static dev.slipway.cli.lab.LabCluster.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.core.json.Json;
import dev.slipway.core.pki.Identity;
import dev.slipway.core.pki.Subject;
import dev.slipway.hosting.keys.HubKeys;
import dev.slipway.local.Leaf;
import dev.slipway.testing.Exited;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A hub as real pods, from an installation that is killed again and again to its removal. */
@Tag("long")
class HubJourneyTest {
  @RegisterExtension static final Lab LAB = new Lab(1);

  private static final String IN_HUB = " -n " + LabHub.NAMESPACE;

  private static final String LAST_STEP = "hub  Renew the certificates unattended";
  private static final String FAR_MEMBER =
      """
      apiVersion: v1
      kind: Secret
      metadata: {name: far}
      stringData: {token: none}
      ---
      apiVersion: cluster.karmada.io/v1alpha1
      kind: Cluster
      metadata: {name: far}
      spec:
        syncMode: Push
        apiEndpoint: https://member.invalid
        insecureSkipTLSVerification: true
        secretRef: {namespace: default, name: far}
      """;

  private LabHub site;
  private LabCluster host;

  @AfterEach
  void close() throws IOException, InterruptedException {
    if (site != null) {
      site.close();
    }
  }

  @Test
  @Timeout(value = 40, unit = TimeUnit.MINUTES)
  void aHubComesUpHoweverItsInstallationEndsAndIsReachedFromAnywhere() throws Exception {
    site = new LabHub(LAB, 0);
    host = site.host();

    LabCluster hub = installDespiteKills();
    assertThat(LabHub.run(site.fleet(host, "init")).path("changes")).isEmpty();
    assertThat(Exited.run(site.fleet(host, "why deployment/web"), "").out())
        .contains("not-a-hub", "hosts a hub", "slipway fleet kubeconfig");
    assertThat(LabHub.refusal(site.fleet(hub, "init"))).containsExactly("hub-given-for-host");
    hub.kubectl("create configmap kept");

    renewsAfterExpiry(hub);
    tunnelsPastAClosedPort();
    goesAndKeepsItsDataUnlessAsked();
  }

  private LabCluster installDespiteKills() throws IOException, InterruptedException {
    Set<JsonNode> authorities = new HashSet<>();
    Set<String> killedAt = new LinkedHashSet<>();
    while (!killedAt.contains(LAST_STEP)) {
      killedAt.add(killAtFirstBut(killedAt));
      String stored =
          host.kubectl(
              "get secret hub-authorities --ignore-not-found -o jsonpath={.data}" + IN_HUB);
      if (!stored.isEmpty()) {
        authorities.add(Json.parse(stored));
      }
    }
    assertThat(killedAt).hasSize(19);
    CompletableFuture<LabCluster> other =
        CompletableFuture.supplyAsync(() -> site.init(), Thread::startVirtualThread);
    LabCluster hub = site.init();
    other.join();

    assertThat(authorities).containsExactly(secret("hub-authorities"));
    assertThat(host.get("pods" + IN_HUB).findValuesAsString("restartCount"))
        .hasSize(6)
        .containsOnly("0");
    hub.kubectl("get clusters");
    assertThat(Json.text(hub.get("configmap cluster-info -n kube-public").at("/data/kubeconfig")))
        .contains("https://10.77.0.11:");
    return hub;
  }

  /** Kills a run as it begins a step or a wait, at the first that is not among these. */
  private String killAtFirstBut(Set<String> passed) throws IOException, InterruptedException {
    Process run = site.installing("init").redirectOutput(ProcessBuilder.Redirect.DISCARD).start();
    List<String> lines = new ArrayList<>();
    try {
      return run.errorReader(UTF_8)
          .lines()
          .peek(lines::add)
          .map(line -> line.replaceFirst("(: Waiting) for (?!an address).*", "$1"))
          .filter(line -> line.matches("hub  ((?!: ).)*(: Waiting)?") && !passed.contains(line))
          .findFirst()
          .orElseThrow(() -> new AssertionError(String.join("\n", lines)));
    } finally {
      run.descendants().forEach(ProcessHandle::destroyForcibly);
      run.destroyForcibly().waitFor();
    }
  }

  private void renewsAfterExpiry(LabCluster hub) {
    Map<String, String> files = new TreeMap<>(Json.stringMap(secret("hub-authorities")));
    files.replaceAll((_, value) -> new String(Base64.getDecoder().decode(value), UTF_8));
    HubKeys keys = new HubKeys(files);
    ObjectNode patch = Json.object();
    for (Leaf leaf : List.of(Leaf.APISERVER, Leaf.ETCD_CLIENT)) {
      Subject subject =
          leaf == Leaf.APISERVER
              ? Subject.server("kube-apiserver", List.of("10.77.0.11"))
              : leaf.subject();
      Identity expired = keys.authority(leaf.signer()).issue(subject, Duration.ofMinutes(-1));
      patch
          .withObjectProperty("stringData")
          .put(leaf.stem() + ".pem", expired.certificatePem() + expired.keyPem());
    }
    host.kubectl("patch secret hub-certificates" + IN_HUB, "-p", patch.toString());
    // A change to a pod makes its kubelet fetch the Secret now.
    host.kubectl("annotate pods --all expired=true" + IN_HUB);
    eventually(() -> assertThat(hub.attempt("", "get namespaces").err()).contains("expired"));

    host.kubectl("create job now --from=cronjob/hub-renewal" + IN_HUB);
    host.kubectl("wait job/now --for=condition=Complete --timeout=280s" + IN_HUB);

    eventually(() -> hub.kubectl("get clusters"));
    assertThat(Json.isTrue(LabHub.run(site.fleet(host, "renew")).path("renewed"))).isFalse();
  }

  private void tunnelsPastAClosedPort() throws IOException, InterruptedException {
    String port =
        host.get("service hub-apiserver" + IN_HUB).at("/spec/ports/0/nodePort").toString();
    LAB.on(1, "iptables -t raw -A PREROUTING -p tcp --dport " + port + " -j DROP");

    JsonNode output = LabHub.run(site.fleet(host, "init"));

    assertThat(Json.isTrue(output.path("tunnel"))).isTrue();
    assertThat(Lab.values(output.path("findings"), "code")).containsExactly("hub-address-unproved");
    LabCluster hub = site.hubIn(output);
    assertThat(hub.kubeconfig()).content().doesNotContain("client-key-data");
    site.endTunnels();
    String large = "x".repeat(900_000);
    hub.attempt(large, "create configmap large --from-file=text=/dev/stdin").successfully();
    assertThat(Json.text(hub.get("configmap large").at("/data/text"))).isEqualTo(large);
    LAB.on(1, "iptables -t raw -F PREROUTING");
  }

  private void goesAndKeepsItsDataUnlessAsked() {
    LabHub.run(site.fleet(host, "deinit --yes"));
    assertThat(host.kubectl("get deployments,statefulsets,services,cronjobs -o name" + IN_HUB))
        .isEmpty();
    ProcessBuilder resume =
        site.installing(
            "init --replicas 1 --proxy environment --node-selector kubernetes.io/hostname=node1");
    resume
        .environment()
        .putAll(Map.of("HTTPS_PROXY", "http://10.77.0.1:3128", "NO_PROXY", "10.77.0.0/24"));
    LabCluster hub = site.hubIn(LabHub.run(resume));
    hub.kubectl("get configmap kept");
    hub.apply(FAR_MEMBER);
    eventually(
        () ->
            assertThat(hub.get("cluster far").path("status").toString())
                .contains("10.77.0.1:3128"));

    LabHub.run(site.fleet(host, "deinit --yes"));
    LAB.on(1, "rm -r /var/lib/slipway-hub/*");
    assertThat(LabHub.refusal(site.installing("init"))).containsExactly("hub-data-lost");
    assertThat(LabHub.refusal(site.fleet(host, "backup empty.backup")))
        .containsExactly("hub-data-lost");

    host.kubectl("delete secret hub-authorities" + IN_HUB);
    assertThat(LabHub.refusal(site.installing("init"))).containsExactly("ca-lost");

    assertThat(LabHub.run(site.fleet(host, "deinit --yes --delete-data")).path("findings"))
        .isEmpty();
    assertThat(host.kubectl("get namespaces,persistentvolumes -o name"))
        .doesNotContain(LabHub.NAMESPACE);
    assertThat(LAB.on(1, "find /var/lib/slipway-hub -type f")).isEmpty();
  }

  private JsonNode secret(String name) {
    return host.get("secret " + name + IN_HUB).path("data");
  }
}
