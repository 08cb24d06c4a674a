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
import java.util.Base64;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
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

  private final Random random = new Random(Long.getLong("slipway.seed", 6));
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
    List<List<String>> stages =
        List.of(
            List.of(
                "Record the hub's settings",
                "Give the API server",
                "Keep the certificates",
                "Run etcd"),
            List.of(
                "Run the API server",
                "Prove a way",
                "Run the controllers",
                "Run the controller manager"));
    for (List<String> steps : stages) {
      killAt(steps.get(random.nextInt(steps.size())));
      authorities.add(secret("hub-authorities"));
    }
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

  private void killAt(String step) throws IOException, InterruptedException {
    Process run = site.installing("init").redirectOutput(ProcessBuilder.Redirect.DISCARD).start();
    try {
      // The plan names each step too, but before any progress.
      assertThat(
              run.errorReader(UTF_8)
                  .lines()
                  .dropWhile(line -> !line.matches("hub: \\d+ changes?\\."))
                  .filter(line -> line.contains(step))
                  .findFirst())
          .as(step)
          .isPresent();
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
    site.init("--replicas", "1").kubectl("get configmap kept");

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
