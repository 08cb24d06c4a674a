package dev.slipway.cli.bundle;

import static dev.slipway.cli.bundle.Published.CLUSTER;
import static dev.slipway.cli.bundle.Published.KUBERNETES;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.bundle.archive.Bundle;
import dev.slipway.cli.Run;
import dev.slipway.cluster.blueprint.Blueprint;
import dev.slipway.cluster.blueprint.Choices;
import dev.slipway.cluster.spec.ClusterSpec;
import dev.slipway.cluster.spec.Kubernetes;
import dev.slipway.components.catalogue.Resolution;
import dev.slipway.components.chart.ChartImages;
import dev.slipway.components.chart.ChartInstall;
import dev.slipway.components.chart.HelmSupply;
import dev.slipway.components.engine.Preview;
import dev.slipway.components.engine.Workshop;
import dev.slipway.components.network.NetworkCharts;
import dev.slipway.components.stack.Stack;
import dev.slipway.core.download.Archives;
import dev.slipway.core.download.Artifact;
import dev.slipway.core.download.Downloader;
import dev.slipway.core.json.Json;
import dev.slipway.core.state.Folders;
import dev.slipway.core.text.Sha256;
import dev.slipway.hosts.addons.AddonStack;
import dev.slipway.hosts.kubekey.KubeKeyFiles;
import dev.slipway.testing.ImageServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Bundles from a mirror in a folder and a registry on loopback. */
class BundleCommandTest {
  private static final String ADDON =
      """
        addons:
        - name: app
          sources:
            chart: {name: app, repo: "https://charts.test", valuesFile: "https://charts.test/values.yaml"}
      """;

  private static final String COMPONENTS =
      """
      ---
      apiVersion: installer.kubesphere.io/v1alpha1
      kind: ClusterConfiguration
      spec: {local_registry: images.test, metrics_server: {enabled: true}, monitoring: {enabled: false}, common: {core: {console: {enabled: false}}}}
      """;

  @TempDir Path folder;
  @AutoClose final ImageServer server = new ImageServer();
  final Map<String, String> environment = new HashMap<>();

  BundleCommandTest() throws IOException {}

  @BeforeEach
  void publish() throws IOException {
    environment.putAll(Published.in(folder, server));
    write("jre/release", "OS_NAME=Linux\nOS_ARCH=amd64\nJAVA_VERSION=25\n");
    write("jre/bin/java", "");
  }

  @Test
  void allThatIsMissingIsToldAtOnceAndNothingIsWritten() throws IOException {
    Files.delete(folder.resolve("mirror/dl.k8s.io/release/v1.34.3/bin/linux/amd64/kubectl"));
    server.content.remove("pause@3.10.1");

    Run run =
        create(
            CLUSTER + "  system: {debs: [socat]}\n",
            "--image",
            "nginx:1",
            "--packages",
            folder.resolve("jre").toString());

    assertThat(run.exitCode()).isEqualTo(1);
    assertThat(
            Json.items(run.json().path("findings"))
                .filter(finding -> Json.text(finding.path("severity")).equals("error"))
                .map(finding -> Json.text(finding.path("subject"))))
        .hasSize(4)
        .contains("images.test/k8s/pause:3.10.1", "docker.io/library/nginx:1")
        .anyMatch(subject -> subject.endsWith("/kubectl"))
        .anyMatch(subject -> subject.endsWith("/jre"));
    assertThat(run.codes()).contains("image-left-out");
    assertThat(folder.resolve("b.tar")).doesNotExist();
  }

  @Test
  void aFileThatIsNoBundleIsNotOverwritten() throws IOException {
    write("b.tar", "my notes");

    assertThat(create(CLUSTER).codes()).containsExactly("file-exists");
  }

  @Test
  @Tag("long")
  void anAddonIsRenderedFromItsBundleAloneAndTheImagesArePushedUnderTheirMakersPaths()
      throws Exception {
    publishChart(
        "charts.test",
        "charts.test/app-1.0.0.tgz",
        "app",
        "1.0.0",
        "tag: 1",
        "apps.test/team/app:{{ .Values.tag }}");
    write("mirror/charts.test/values.yaml", "tag: 2");

    Run run = create(CLUSTER + ADDON);
    Folders.remove(folder.resolve("mirror"));

    assertThat(run.exitCode()).as(run.out()).isZero();
    assertThat(run.json().path("images").findValuesAsString("name"))
        .contains("apps.test/team/app:2", "images.test/k8s/coredns:v1.12.1");
    try (Bundle bundle = Bundle.open(folder.resolve("b.tar"), environment)) {
      Map<String, String> sealed = bundle.verify().supplying(environment);
      Downloader downloader = new Downloader(sealed);
      Resolution addons =
          AddonStack.resolve(
              KubeKeyFiles.read(List.of(folder.resolve("cluster.yaml")), sealed)
                  .clusters()
                  .getFirst()
                  .addons(),
              downloader);
      try (Workshop workshop =
          new Workshop(HelmSupply.obtain(sealed, downloader, _ -> {}), downloader)) {
        assertThat(
                ChartImages.in(
                        Preview.of(new Stack("addons", addons.components()), KUBERNETES, workshop)
                            .objects())
                    .run())
            .containsExactly("apps.test/team/app:2");
      }
    }
    Run push =
        Run.of(
            environment,
            "bundle",
            "push",
            folder.resolve("b.tar").toString(),
            server.host() + "/copy");
    assertThat(push.exitCode()).as(push.err()).isZero();
    assertThat(server.content)
        .containsKeys("copy/team/app@2", "copy/coredns@v1.12.1", "copy/kube-proxy@v1.34.3");
  }

  @Test
  @Tag("long")
  void aManifestThatKkWroteIsPackedAndImported() throws IOException {
    Path manifest = folder.resolve("manifest.yaml");
    assertThat(
            Run.of(
                    environment,
                    "kk",
                    "create",
                    "manifest",
                    "--with-kubernetes",
                    "v1.34.3",
                    "-f",
                    manifest.toString())
                .exitCode())
        .isZero();

    Run run = create(Files.readString(manifest).replace("images: []", "images: [team/app:2]"));

    assertThat(run.exitCode()).as(run.out()).isZero();
    assertThat(run.json().path("images").findValuesAsString("name"))
        .contains("docker.io/team/app:2", "registry.k8s.io/coredns/coredns:v1.12.1");
    assertThat(
            Run.of(
                    environment,
                    "kk",
                    "artifact",
                    "import",
                    "-a",
                    folder.resolve("b.tar").toString(),
                    "--to",
                    folder.resolve("out").toString())
                .exitCode())
        .isZero();
    assertThat(folder.resolve("out/images/oci-layout")).exists();
  }

  @Test
  @Tag("long")
  void theNetworkPluginAndComponentsComeUnderTheClustersNamesFromTheirMakersPaths()
      throws IOException {
    ClusterSpec flannel =
        KubeKeyFiles.read(
                List.of(write("cluster.yaml", CLUSTER.replace("bridge", "flannel"))), environment)
            .clusters()
            .getFirst()
            .spec();
    ChartInstall network =
        NetworkCharts.of(
                new Blueprint(
                    flannel,
                    Choices.versions(flannel),
                    Kubernetes.ProxyMode.IPTABLES,
                    false,
                    false))
            .orElseThrow();
    Artifact archive = network.chart().archive();
    publishChart(
        archive.checksumUrl().replaceAll("^https://|/index.yaml", ""),
        archive.url().replace("https://", ""),
        "flannel",
        "1.0.0",
        "",
        "{{ .Values.flannel.image.repository }}:{{ .Values.flannel.image.tag }}");
    network.images().forEach(image -> server.add(image.replace("images.test/k8s/", ""), "amd64"));
    publishChart(
        "charts.test",
        "charts.test/meter-1.0.0.tgz",
        "meter",
        "1.0.0",
        "repository: makers.test/team/app",
        "{{ .Values.repository }}:2");
    Path entry =
        write(
            "meter.yaml",
            """
      apiVersion: slipway.dev/v1alpha1
      kind: CatalogueEntry
      name: metrics-server
      kubernetes: 1.24-1.36
      when: metrics_server.enabled
      releases:
      - name: meter
        namespace: kube-system
        chart: {repository: "https://charts.test", name: meter, versions: {1.24-1.36: 1.0.0}}
        values:
          repository: ${{ local_registry }}/moved/app
      """);

    Run run =
        create(CLUSTER.replace("bridge", "flannel") + COMPONENTS, "--catalog", entry.toString());

    assertThat(run.exitCode()).as(run.out()).isZero();
    assertThat(run.json().path("images").findValuesAsString("name"))
        .containsAll(network.images())
        .contains("images.test/moved/app:2");
    assertThat(run.json().path("images").findValuesAsString("origin"))
        .contains("makers.test/team/app:2");
  }

  @Test
  void commandsThatInstallCheckTheBundleBeforeAnyHost() throws IOException {
    String file = write("cluster.yaml", CLUSTER).toString();

    for (String command : List.of("create cluster", "add nodes", "upgrade", "init registry")) {
      List<String> line = new ArrayList<>(List.of(("kk " + command).split(" ")));
      line.addAll(List.of("-f", file, "-a", file, "-o", "json"));
      assertThat(Run.of(environment, line.toArray(String[]::new)).codes())
          .containsExactly("not-a-bundle");
    }
    assertThat(Run.of(environment, "plan", "-f", file, "--images", "push").exitCode()).isEqualTo(2);
    assertThat(Run.of(environment, "bundle", "push", file, "mistyped").exitCode()).isEqualTo(2);
  }

  /** A chart with one pod, as the only one of its repository. */
  private void publishChart(
      String repository, String url, String name, String version, String values, String image)
      throws IOException {
    Path archive = folder.resolve("mirror/" + url);
    String pod =
        "{apiVersion: v1, kind: Pod, metadata: {name: app}, spec: {containers: [{name: app, image: '%s'}]}}"
            .formatted(image);
    Archives.pack(
        archive,
        name,
        Map.of(
            "Chart.yaml",
            "{apiVersion: v2, name: %s, version: %s}".formatted(name, version).getBytes(UTF_8),
            "values.yaml",
            values.getBytes(UTF_8),
            "templates/pod.yaml",
            pod.getBytes(UTF_8)));
    write(
        "mirror/" + repository + "/index.yaml",
        "entries: {%s: [{name: %1$s, version: %s, urls: ['https://%s'], digest: '%s'}]}"
            .formatted(name, version, url, Sha256.ofFile(archive)));
  }

  private Run create(String text, String... more) throws IOException {
    List<String> line =
        new ArrayList<>(
            List.of(
                "bundle",
                "create",
                "-f",
                write("cluster.yaml", text).toString(),
                "--to",
                folder.resolve("b.tar").toString(),
                "--from",
                server.host(),
                "--jdk",
                folder.resolve("jre").toString(),
                "--no-packages",
                "-o",
                "json"));
    line.addAll(List.of(more));
    return Run.of(environment, line.toArray(String[]::new));
  }

  private Path write(String name, String text) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    return Files.writeString(folder.resolve(name), text);
  }
}
