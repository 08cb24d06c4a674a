package dev.slipway.cluster.blueprint;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slipway.cluster.spec.ClusterSpec;
import dev.slipway.cluster.spec.Registry;
import dev.slipway.cluster.spec.Role;
import dev.slipway.cluster.spec.Version;
import dev.slipway.core.download.Downloader;
import dev.slipway.core.finding.Failure;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SourcesTest {
  @ParameterizedTest
  @CsvSource({
    "'', '', false, quay.io/calico/node:v3, quay.io/calico/node:v3",
    "'', team, false, busybox:1, busybox:1",
    "'', '', true, busybox:1, docker.m.daocloud.io/library/busybox:1",
    "'', '', true, registry.k8s.io/coredns/coredns:v1, k8s.m.daocloud.io/coredns/coredns:v1",
    "'', '', true, example.test/a/b:1, example.test/a/b:1",
    "own.test:5000, '', true, registry.k8s.io/pause:3, own.test:5000/pause:3",
    "own.test/k8s, '', false, registry.k8s.io/coredns/coredns:v1, own.test/k8s/coredns:v1",
    "own.test, '', false, calico/node@sha256:ab, own.test/calico/node@sha256:ab",
    "own.test, '', false, localhost/a, own.test/a",
    "own.test, team, false, registry.k8s.io/pause:3, own.test/team/pause:3",
    "own.test, team, false, ghcr.io/a/b/c:1, own.test/team/c:1"
  })
  void relocatesImages(
      String own, String namespace, boolean china, String upstream, String pulled) {
    Specs specs = Specs.small();
    specs.privateRegistry = own;
    specs.namespaceOverride = namespace;
    specs.china = china;
    assertThat(Images.relocate(specs.registry(), upstream)).isEqualTo(pulled);
  }

  @Test
  void listsOnlyTheImagesThatARoleRuns() {
    Images images = new Images(Specs.small().blueprint());
    assertThat(images.on(Set.of(Role.ETCD))).isEmpty();
    assertThat(images.on(Set.of(Role.WORKER)))
        .containsExactly("registry.k8s.io/pause:3.10.1", "registry.k8s.io/kube-proxy:v1.34.3");
    assertThat(images.on(Set.of(Role.CONTROL_PLANE))).contains(images.etcd()).hasSize(6);
  }

  @Test
  void givesAnUnknownReleaseTheLatestCompanions() {
    assertThat(Companions.of(new Version(1, 99, 7)))
        .isEqualTo(Companions.of(new Version(1, 50, 0)));
    assertThat(Companions.of(new Version(1, 25, 99)).pause()).isEqualTo("3.8");
  }

  @Test
  void takesVersionsFromTheFileThenTheMirrorThenOurDefaults(@TempDir Path folder) throws Exception {
    Files.writeString(
        folder.resolve("versions.json"), "{\"etcd\": \"3.5.16\", \"containerd\": \"v1.7.24\"}");
    ClusterSpec spec = Specs.small().with(it -> it.etcdVersion = new Version(3, 5, 9)).spec();
    Blueprint.Versions versions = Choices.versions(spec, downloader(folder));
    assertThat(versions.etcd()).hasToString("3.5.9");
    assertThat(versions.containerd()).hasToString("1.7.24");
    assertThat(versions.runc()).isEqualTo(Choices.versions(spec).runc());
  }

  @Test
  void refusesAMirrorThatPicksNoRelease(@TempDir Path folder) throws Exception {
    Files.writeString(folder.resolve("versions.json"), "{\"runc\": \"1.4.0-rc.1\"}");
    assertThatThrownBy(() -> Choices.versions(Specs.small().spec(), downloader(folder)))
        .isInstanceOf(Failure.class)
        .hasMessageContaining("runc 1.4.0-rc.1");
  }

  @Test
  void findsChecksumsWhereTheirMakersPutThem() {
    Registry registry = Specs.small().registry();
    Version version = new Version(1, 2, 3);
    assertThat(
            List.of(
                Artifacts.kubernetes(registry, "kubelet", version, "arm64"),
                Artifacts.containerd(registry, version, "arm64"),
                Artifacts.runc(registry, version, "arm64"),
                Artifacts.cniPlugins(registry, version, "arm64"),
                Artifacts.etcd(registry, version, "arm64"),
                Artifacts.helm(
                    Specs.small().with(it -> it.china = true).registry(),
                    version,
                    "darwin",
                    "arm64")))
        .extracting(artifact -> artifact.checksumUrl().replace("/releases/download/v1.2.3/", " "))
        .containsExactly(
            "https://dl.k8s.io/release/v1.2.3/bin/linux/arm64/kubelet.sha256",
            "https://github.com/containerd/containerd containerd-1.2.3-linux-arm64.tar.gz.sha256sum",
            "https://github.com/opencontainers/runc runc.sha256sum",
            "https://github.com/containernetworking/plugins cni-plugins-linux-arm64-v1.2.3.tgz.sha256",
            "https://github.com/etcd-io/etcd SHA256SUMS",
            "https://files.m.daocloud.io/get.helm.sh/helm-v1.2.3-darwin-arm64.tar.gz.sha256sum");
  }

  private static Downloader downloader(Path mirror) {
    return new Downloader(
        Map.of(
            "SLIPWAY_MIRROR",
            mirror.toUri().toString(),
            "XDG_CACHE_HOME",
            mirror.toString(),
            "HOME",
            mirror.toString()));
  }
}
