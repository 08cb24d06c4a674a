package dev.slipway.local.supply;

import dev.slipway.core.download.Archives;
import dev.slipway.core.download.Artifact;
import dev.slipway.core.download.Downloader;
import dev.slipway.core.state.AtomicFiles;
import dev.slipway.local.Binaries;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Consumer;

/** The releases of Kubernetes and etcd, from their makers or a mirror of those. */
final class Makers {

  private final Downloader downloader;
  private final Consumer<String> notes;

  Makers(Map<String, String> environment, Consumer<String> notes) {
    this.downloader = new Downloader(environment);
    this.notes = notes;
  }

  /**
   * Puts the programs for Linux in the folder.
   *
   * @throws SourceUnavailable if one is not to be had
   */
  void install(String kubernetes, String architecture, Path bin)
      throws IOException, InterruptedException {
    String etcd = downloader.mirrorVersion("etcd").orElse(BinarySupply.ETCD);
    String release = "etcd-v%s-linux-%s".formatted(etcd, architecture);
    Path archive =
        fetch(
            Artifact.withSibling(
                "https://github.com/etcd-io/etcd/releases/download/v%s/%s.tar.gz"
                    .formatted(etcd, release),
                "SHA256SUMS"));
    Archives.extract(archive, Map.of(release + "/etcd", bin.resolve("etcd")));
    for (String program : new Binaries(bin).missing()) {
      String url =
          "https://dl.k8s.io/release/v%s/bin/linux/%s/%s"
              .formatted(kubernetes, architecture, program);
      // A download is replaced, never changed in place, so a link to it is as good as a copy.
      Path downloaded = fetch(Artifact.withSuffix(url, ".sha256"));
      try {
        Files.createLink(bin.resolve(program), downloaded);
      } catch (FileSystemException | UnsupportedOperationException _) {
        AtomicFiles.writeExecutable(bin.resolve(program), out -> Files.copy(downloaded, out));
      }
    }
  }

  private Path fetch(Artifact artifact) throws InterruptedException {
    return downloader.fetch(artifact, notes);
  }
}
