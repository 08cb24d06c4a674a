package dev.slipway.local.supply;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.state.AtomicFiles;
import dev.slipway.core.state.FolderStore;
import dev.slipway.core.text.Sha256;
import dev.slipway.local.Binaries;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BinarySupplyTest {
  /** Stands in for micromamba: it makes the programs in the prefix that it is given. */
  private static final String INSTALLER =
      """
      #!/bin/sh
      for word; do case $word in --prefix=*) bin=${word#*=}/bin;; esac; done
      /bin/mkdir -p "$bin"
      for name in etcd kube-apiserver kube-controller-manager kube-scheduler kubectl; do
        echo "$*" >"$bin/$name"
        /bin/chmod +x "$bin/$name"
      done
      """;

  private static final String KUBERNETES = "dl.k8s.io/release/v1.34.3/bin/linux/arm64/";

  @TempDir Path folder;
  private final List<String> notes = new ArrayList<>();

  private Binaries obtain(String system) throws IOException, InterruptedException {
    Map<String, String> environment =
        Map.of(
            "XDG_CACHE_HOME", folder.resolve("cache").toString(),
            "PATH", folder.resolve("path").toString(),
            "SLIPWAY_MIRROR", Files.createDirectories(folder.resolve("mirror")).toUri().toString());
    return new BinarySupply(environment, notes::add, system, "aarch64").obtain();
  }

  private Path put(String path, String text) throws IOException {
    AtomicFiles.writeExecutable(folder.resolve(path), out -> out.write(text.getBytes(UTF_8)));
    return folder.resolve(path);
  }

  private void fillMirror() throws IOException, InterruptedException {
    put("mirror/versions.json", "{\"etcd\": \"3.5.16\"}");
    for (String program : Binaries.PROGRAMS) {
      put("mirror/" + KUBERNETES + program, program);
      put("mirror/" + KUBERNETES + program + ".sha256", Sha256.of(program));
    }
    String release = "etcd-v3.5.16-linux-arm64";
    String downloads = "mirror/github.com/etcd-io/etcd/releases/download/v3.5.16/";
    put(release + "/etcd", "etcd 3.5.16");
    Path archive = put(downloads + release + ".tar.gz", "");
    Process tar =
        new ProcessBuilder("tar", "-czf", archive.toString(), release)
            .directory(folder.toFile())
            .start();
    assertThat(tar.waitFor()).isZero();
    put(
        downloads + "SHA256SUMS",
        Sha256.of(Files.readAllBytes(archive)) + "  " + release + ".tar.gz\n");
  }

  @Test
  void downloadsOnceAndThenNeedsNoSource() throws Exception {
    fillMirror();
    Binaries binaries = obtain("Linux");
    assertThat(binaries.missing()).isEmpty();
    assertThat(binaries.program("etcd")).hasContent("etcd 3.5.16");
    assertThat(binaries.kubectl()).hasContent("kubectl");

    new FolderStore(folder).delete("mirror");
    notes.clear();

    assertThat(obtain("Linux")).isEqualTo(binaries);
    assertThat(notes).isEmpty();
  }

  @Test
  void takesAllFromCondaForgeIfTheMirrorLacksOneAndSaysSo() throws Exception {
    fillMirror();
    Files.delete(folder.resolve("mirror/" + KUBERNETES + "kubectl"));
    put("path/micromamba", INSTALLER);

    assertThat(obtain("Linux").program("etcd")).content().contains("kubernetes-server=1.34.3");
    assertThat(notes.getLast()).contains("conda-forge", "micromamba");
  }

  @Test
  void macOsGoesStraightToCondaForge() throws Exception {
    fillMirror();
    put("path/conda", INSTALLER);

    assertThat(obtain("Mac OS X").kubectl()).content().contains("conda-forge");
  }

  @Test
  void aWrongChecksumIsNoReasonToLookElsewhere() throws Exception {
    fillMirror();
    put("mirror/" + KUBERNETES + "kubectl", "altered");
    put("path/micromamba", INSTALLER);

    assertThatThrownBy(() -> obtain("Linux")).hasMessageContaining("SHA-256");
  }

  @Test
  void aFailedInstallShowsItsOutputAndSpoilsNoLaterOne() throws Exception {
    put("path/micromamba", INSTALLER + "echo nothing provides etcd; exit 1");
    assertThatThrownBy(() -> obtain("Linux"))
        .isInstanceOfSatisfying(
            Failure.class,
            failure ->
                assertThat(failure.findings().getFirst().evidence())
                    .contains("nothing provides etcd"));

    fillMirror();

    assertThat(obtain("Linux").kubectl()).hasContent("kubectl");
  }

  @Test
  void namesEveryWayOutWhenThereIsNoSource() {
    assertThatThrownBy(() -> obtain("Linux"))
        .isInstanceOfSatisfying(
            Failure.class,
            failure ->
                assertThat(failure.findings().getFirst().fix())
                    .contains("micromamba", "SLIPWAY_MIRROR", "SLIPWAY_BINARIES"));
  }
}
