package dev.slipway.components.chart;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slipway.cluster.spec.Version;
import dev.slipway.components.Blueprints;
import dev.slipway.components.engine.Engine;
import dev.slipway.components.network.NetworkInstaller;
import dev.slipway.components.stack.ChartSource;
import dev.slipway.core.download.Archives;
import dev.slipway.core.download.Artifact;
import dev.slipway.core.download.Downloader;
import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.json.Json;
import dev.slipway.core.plan.StepContext;
import dev.slipway.core.plan.Wait;
import dev.slipway.core.text.Sha256;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.config.Kubeconfig;
import dev.slipway.kube.object.Key;
import dev.slipway.testing.Server;
import dev.slipway.testing.Servers;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.Deflater;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorOutputStream;
import org.apache.commons.compress.compressors.gzip.GzipParameters;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ChartInstallTest {
  private static final Artifact ARCHIVE =
      Artifact.chart("https://charts.invalid/tiny-v1.0.0.tgz", "https://charts.invalid");

  @TempDir Path folder;
  private final HelmBinary helm =
      new HelmBinary(new Blueprints().registry(), new Version(3, 19, 0));

  @Test
  void installsFromAMirrorThatNeedNotLastBeyondTheCheck() throws Exception {
    Server server = Servers.bare("components");
    String helmDigest =
        publish(helm.archive(), Map.of(helm.entry(), Files.readAllBytes(Servers.helm())));
    Files.writeString(mirrored(helm.archive().checksumUrl()), helmDigest);
    index(publishChart());
    ChartInstall install = tiny("hello");
    Statuses statuses = new Statuses(new ArrayList<>());

    install.checkSources(downloader());
    Files.move(folder.resolve("mirror"), folder.resolve("gone"));

    try (KubeClient client = new KubeClient(Kubeconfig.read(server.kubeconfig()).endpoint())) {
      assertThat(Engine.isCurrent(client, install.stack())).isFalse();
      NetworkInstaller.install(install, client, downloader(), statuses);

      assertThat(
              server.kubectl(
                  "get", "configmap/tiny", "--namespace=charted", "--output=jsonpath={.data.text}"))
          .contains("hello");
      assertThat(Engine.isCurrent(client, install.stack())).isTrue();
      assertThat(Engine.isCurrent(client, tiny("changed").stack())).isFalse();
      assertThat(statuses.seen).contains("Waiting for Helm to install charted/tiny");
    }
  }

  @Test
  void aMissingHelmAndAnAlteredChartAreReportedTogether() throws Exception {
    publishChart();
    index(Sha256.of("another chart"));

    Failure failure =
        Assertions.assertThrows(Failure.class, () -> tiny("hello").checkSources(downloader()));

    assertThat(failure.findings())
        .map(Finding::code)
        .containsExactly("download-absent", "download-checksum");
  }

  @Test
  void anAmendedChartGainsLinesOnlyWhereTheirPlaceIsCertain() throws Exception {
    String digest =
        publish(
            ARCHIVE, Map.of("tiny/templates/all.yaml", "spec:\n  a: 1\n  b: 2\n".getBytes(UTF_8)));
    Files.writeString(
        mirrored(ARCHIVE.checksumUrl()),
        "entries: {tiny: [{name: tiny, version: v1.0.0, urls: [tiny-v1.0.0.tgz], digest: '"
            + digest
            + "'}]}");
    ChartStore store = new ChartStore(downloader(), null, folder);

    assertThat(Archives.read(store.obtain(amended("  b:")), "templates").get("all.yaml"))
        .asString(UTF_8)
        .isEqualTo("spec:\n  a: 1\n  new: true\n  b: 2\n");
    for (String unclear : List.of("  c:", "  ")) {
      assertThatThrownBy(() -> store.obtain(amended(unclear)))
          .hasMessageContaining("not exactly one line");
    }
  }

  private static ChartSource amended(String before) {
    return new ChartSource.Amended(
        new ChartSource.Published("https://charts.invalid", "tiny", "v1.0.0"),
        "templates/all.yaml",
        new TreeMap<>(Map.of(before, "  new: true")));
  }

  private ChartInstall tiny(String text) {
    return new ChartInstall(
        new Chart("Tiny", "v1.0.0", ARCHIVE),
        new Key("charted", "tiny"),
        Json.object().put("text", text),
        List.of(),
        helm);
  }

  private Downloader downloader() {
    return new Downloader(
        Map.of(
            "XDG_CACHE_HOME", folder + "/cache", "SLIPWAY_MIRROR", "file://" + folder + "/mirror"));
  }

  private String publishChart() throws IOException {
    String template =
        "{apiVersion: v1, kind: ConfigMap, metadata: {name: tiny}, data: {text: {{ .Values.text }} }}";
    return publish(
        ARCHIVE,
        Map.of(
            "tiny/Chart.yaml",
            "{apiVersion: v2, name: tiny, version: v1.0.0}".getBytes(UTF_8),
            "tiny/templates/all.yaml",
            template.getBytes(UTF_8)));
  }

  private void index(String digest) throws IOException {
    Files.writeString(
        mirrored(ARCHIVE.checksumUrl()),
        "entries: {tiny: [{urls: [tiny-v1.0.0.tgz], digest: '" + digest + "'}]}");
  }

  /** Returns the archive's SHA-256. */
  private String publish(Artifact artifact, Map<String, byte[]> entries) throws IOException {
    GzipParameters quickly = new GzipParameters();
    quickly.setCompressionLevel(Deflater.NO_COMPRESSION);
    Path file = mirrored(artifact.url());
    try (TarArchiveOutputStream tar =
        new TarArchiveOutputStream(
            new GzipCompressorOutputStream(
                new BufferedOutputStream(Files.newOutputStream(file)), quickly))) {
      for (Map.Entry<String, byte[]> content : entries.entrySet()) {
        TarArchiveEntry entry = new TarArchiveEntry(content.getKey());
        entry.setSize(content.getValue().length);
        tar.putArchiveEntry(entry);
        tar.write(content.getValue());
        tar.closeArchiveEntry();
      }
    }
    return HexFormat.of().formatHex(Sha256.digester().digest(Files.readAllBytes(file)));
  }

  private Path mirrored(String url) throws IOException {
    Path file = folder.resolve(url.replace("https://", "mirror/"));
    Files.createDirectories(file.getParent());
    return file;
  }

  private record Statuses(List<String> seen) implements StepContext {
    @Override
    public void status(String text) {
      seen.add(text);
    }

    @Override
    public void report(Finding finding) {
      throw new AssertionError(finding);
    }

    @Override
    public void await(Wait wait) {
      throw new AssertionError(wait);
    }
  }
}
