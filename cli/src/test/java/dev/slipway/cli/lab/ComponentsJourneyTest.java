package dev.slipway.cli.lab;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.core.download.Archives;
import dev.slipway.core.json.Json;
import dev.slipway.testing.Exited;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** The operator as a real pod, killed again and again while its user changes and breaks things. */
@Tag("long")
class ComponentsJourneyTest {
  @RegisterExtension static final Lab LAB = new Lab(3);

  private static final Path FILES =
      Path.of(System.getProperty("slipway.root"), "cli/src/test/resources/components-journey");
  private static final String CATALOGUE = "--catalog=" + FILES.resolve("catalogue");
  private static final String IMAGE = "10.77.0.1:5000/slipway:journey";
  private static final String AUDITING = "deployment auditing -n journey-auditing";
  private static final String STORE = "deployment store -n journey-store";
  private static final String CLAIM = "pvc store -n journey-store";
  private static final String CRD = "crd rules.journey.slipway.dev";
  private static final String CONFIGURATION =
      """
      apiVersion: installer.kubesphere.io/v1alpha1
      kind: ClusterConfiguration
      metadata: {name: ks-installer, namespace: kubesphere-system}
      spec:
        monitoring: {enabled: false}
        common: {core: {console: {enabled: false}}}
      """;

  @TempDir Path served;
  private Process repository;
  private OperatedCluster cluster;

  @AfterEach
  void stopServing() {
    if (repository != null) {
      repository.descendants().forEach(ProcessHandle::destroy);
      repository.destroy();
    }
  }

  @Test
  @Timeout(value = 30, unit = TimeUnit.MINUTES)
  void componentsFollowTheirConfigurationWhateverBefallsThemOrTheOperator() throws IOException {
    serveCharts();
    install();

    cluster.patch("auditing: {enabled: true}, journey: {store: true}");
    cluster.killSoon();
    JsonNode marker = cluster.awaitReady("Healthy").path("auditing");
    assertThat(Json.text(marker.path("status"))).isEqualTo("enabled");
    String password = password();
    String claim = uid(CLAIM);

    changeAndFailToChange();
    assertThat(cluster.awaitReady("Healthy").path("auditing")).isEqualTo(marker);
    breakByHand();
    reinstall();

    assertThat(uid(CLAIM)).isEqualTo(claim);
    assertThat(password()).isEqualTo(password);
    assertThat(cluster.log() + cluster.configuration() + cluster.get("events -n kubesphere-system"))
        .contains("The leader is this one")
        .doesNotContain(password);
    applyAgainAndDelete();
  }

  private void serveCharts() throws IOException {
    Files.copy(FILES.resolve("charts/index.yaml"), served.resolve("index.yaml"));
    for (String name : List.of("store", "auditing")) {
      Path chart = FILES.resolve("charts").resolve(name);
      Map<String, byte[]> files = new TreeMap<>();
      try (Stream<Path> all = Files.walk(chart)) {
        for (Path file : all.filter(Files::isRegularFile).toList()) {
          files.put(chart.relativize(file).toString(), Files.readAllBytes(file));
        }
      }
      Archives.pack(served.resolve(name + ".tgz"), name, files);
    }
    // The lab's network is this test's alone, so the port is free.
    Path server = Path.of(System.getProperty("java.home"), "bin", "jwebserver");
    repository =
        LAB.program("lab", "run", server, "-b", "10.77.0.1", "-p", 8090, "-d", served, "-o", "none")
            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
            .redirectError(ProcessBuilder.Redirect.DISCARD)
            .start();
  }

  private void install() throws IOException {
    ProcessBuilder push =
        LAB.slipway("image", "push", IMAGE, "--base", "10.77.0.1:5000/libc:lab", "--insecure");
    CompletableFuture<Exited> pushed =
        CompletableFuture.supplyAsync(() -> Exited.run(push, ""), Thread::startVirtualThread);
    String file = Lab.caseFile("lab-3.yaml") + "---\n" + CONFIGURATION;
    assertThat(
            Lab.values(
                LAB.errorsOf("apply", file, "--yes", CATALOGUE, "--image", IMAGE + "-absent"),
                "message"))
        .anyMatch(message -> message.contains("journey-absent"));
    cluster =
        new OperatedCluster(
            LAB, LAB.kubeconfig("small"), new Random(Long.getLong("slipway.seed", 5)));
    assertThat(cluster.kubectl("get namespaces,crds -o name"))
        .doesNotContain("slipway", "kubesphere");

    pushed.join().successfully();
    LAB.run("apply", file, "--yes", CATALOGUE, "--image", IMAGE);
    cluster.kubectl("apply -f", FILES.resolve("volume.yaml").toString());
    cluster.awaitReady("Healthy");
    assertThat(cluster.kubectl("get cc -A")).containsPattern("ks-installer +True +Healthy");
  }

  private void changeAndFailToChange() {
    cluster.patch("journey: {replicas: 2, store: false}");
    cluster.killSoon();
    cluster.awaitReady("Healthy");
    assertThat(readyPods(AUDITING)).isEqualTo(2);
    assertThat(readyPods(STORE)).as("what is needed stays").isEqualTo(1);

    cluster.patch("journey: {tag: absent}");
    cluster.killSoon();
    JsonNode status = cluster.awaitReady("Image.*");
    assertThat(Json.text(status.at("/auditing/status"))).isEqualTo("failed");
    assertThat(status.path("conditions").toString()).contains("busybox:absent", "rolled back");
    assertThat(cluster.get(AUDITING).path("spec").toString()).contains("busybox:lab");

    int revision = revision();
    heals(
        "service store -n journey-store",
        () -> cluster.kubectl("delete service store -n journey-store"));
    assertThat(cluster.awaitReady("Image.*").toString()).contains("busybox:absent");
    assertThat(revision()).as("the change is not tried again").isEqualTo(revision);
    cluster.patch("journey: null");
  }

  private void breakByHand() throws IOException {
    heals(AUDITING, () -> cluster.kubectl("delete " + AUDITING));
    heals(AUDITING, () -> cluster.helm("uninstall auditing -n journey-auditing"));
    heals(
        AUDITING,
        () -> {
          cluster.kubectl("delete namespace journey-auditing --wait=false");
          cluster.killSoon();
        });

    cluster.leavePending("journey-auditing");
    cluster.eventually(
        () ->
            assertThat(cluster.helm("status auditing -n journey-auditing").out())
                .contains("STATUS: deployed"));
    cluster.awaitReady("Healthy");
  }

  /** What ks-installer could not do without an edit of the status. */
  private void reinstall() {
    cluster.patch("auditing: {enabled: false}");
    cluster.killSoon();
    assertThat(cluster.awaitReady("Healthy").propertyNames()).doesNotContain("auditing", "es");
    assertThat(List.of(AUDITING, STORE)).noneMatch(cluster::has);
    assertThat(List.of(CLAIM, CRD)).allMatch(cluster::has);

    cluster.kubectl("delete namespace/journey-auditing crd/rules.journey.slipway.dev --wait=false");
    cluster.patch("auditing: {enabled: true}");
    cluster.killSoon();
    assertThat(Json.text(cluster.awaitReady("Healthy").at("/auditing/status")))
        .isEqualTo("enabled");
    assertThat(readyPods(AUDITING)).isEqualTo(1);
    assertThat(cluster.has("rules everything -n journey-auditing")).isTrue();
  }

  private void applyAgainAndDelete() throws IOException {
    String file = CONFIGURATION + "  journey: {store: true}\n";
    String[] options = {"--yes", CATALOGUE, "--kubeconfig=kubeconfig"};
    assertThat(Lab.values(LAB.run("apply", file, options).path("changes"), "id"))
        .contains("operator/clusterconfiguration", "remove/journey-auditing/auditing");
    assertThat(cluster.awaitReady("Healthy").propertyNames())
        .contains("es")
        .doesNotContain("auditing");
    assertThat(cluster.has(AUDITING)).isFalse();

    LAB.run("delete", file, options);
    assertThat(cluster.helm("list --all -A -q").successfully().lines())
        .doesNotContain("store", "slipway-operator");
    assertThat(cluster.has("cc -A")).isFalse();
    assertThat(cluster.has(CLAIM)).isTrue();
  }

  private void heals(String object, Runnable mishap) {
    String before = uid(object);
    mishap.run();
    cluster.eventually(
        () -> {
          assertThat(uid(object)).isNotEqualTo(before);
          assertThat(readyPods(AUDITING)).isPositive();
        });
    if (object.equals(AUDITING)) {
      cluster.awaitReady("Healthy");
    }
  }

  private String uid(String object) {
    return Json.text(cluster.get(object).at("/metadata/uid"));
  }

  private long readyPods(String deployment) {
    return Json.number(cluster.get(deployment).at("/status/readyReplicas"));
  }

  private int revision() {
    return OperatedCluster.revisionOf(cluster.latestRecord("journey-auditing"));
  }

  private String password() {
    String encoded = Json.text(cluster.get("secret store -n journey-store").at("/data/password"));
    return new String(Base64.getDecoder().decode(encoded), UTF_8);
  }
}
