package dev.slipway.cli.bundle;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slipway.cluster.blueprint.Artifacts;
import dev.slipway.cluster.spec.Registry;
import dev.slipway.cluster.spec.Version;
import dev.slipway.components.chart.HelmBinary;
import dev.slipway.core.download.Archives;
import dev.slipway.core.download.Artifact;
import dev.slipway.core.text.Sha256;
import dev.slipway.testing.ImageServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * All that the bundle of a small cluster needs, on a mirror in a folder and in a registry. The
 * programs are stand-ins.
 */
public final class Published {
  static final Version KUBERNETES = new Version(1, 34, 3);
  public static final String CLUSTER =
      """
      apiVersion: kubekey.kubesphere.io/v1alpha2
      kind: Cluster
      metadata: {name: small}
      spec:
        hosts: [{name: node1, address: 192.0.2.11, password: "${UNSET}"}]
        roleGroups: {etcd: [node1], master: [node1], worker: [node1]}
        kubernetes: {version: v1.34.3, containerManager: containerd}
        network: {plugin: bridge}
        registry: {privateRegistry: images.test/k8s}
      """;

  private Published() {}

  /** Returns the variables that lead there. */
  public static Map<String, String> in(Path folder, ImageServer server) throws IOException {
    write(
        folder.resolve("mirror/versions.json"),
        "{\"etcd\": \"3.5.16\", \"containerd\": \"1.7.24\", \"runc\": \"1.1.5\", \"cni-plugins\": \"1.1.1\", \"helm\": \"3.19.0\"}");
    for (Artifact artifact : programs()) {
      Path file = folder.resolve(artifact.url().replace("https:/", "mirror"));
      if (artifact.fileName().startsWith("helm")) {
        Files.createDirectories(file.getParent());
        Archives.pack(file, "linux-amd64", Map.of("helm", artifact.url().getBytes(UTF_8)));
      } else {
        write(file, artifact.url());
      }
      write(
          folder.resolve(artifact.checksumUrl().replace("https:/", "mirror")), Sha256.ofFile(file));
    }
    Stream.of("kube-apiserver", "kube-controller-manager", "kube-scheduler", "kube-proxy")
        .forEach(name -> server.add(name + ":v1.34.3", "amd64"));
    Stream.of("pause:3.10.1", "coredns:v1.12.1", "team/app:2")
        .forEach(image -> server.add(image, "amd64", "arm64"));
    return Map.of(
        "HOME", folder.toString(),
        "SLIPWAY_MIRROR", "file://" + folder.resolve("mirror"),
        "SLIPWAY_BINARIES", Objects.toString(System.getenv("SLIPWAY_BINARIES"), ""),
        "PATH", System.getenv("PATH"),
        "SSL_CERT_FILE", write(folder.resolve("ca.pem"), server.authorityPem()).toString(),
        "SLIPWAY_REGISTRY_USERNAME", ImageServer.USER,
        "SLIPWAY_REGISTRY_PASSWORD", ImageServer.PASSWORD);
  }

  private static List<Artifact> programs() {
    List<Artifact> artifacts =
        new ArrayList<>(
            List.of(
                Artifacts.etcd(Registry.NONE, new Version(3, 5, 16), "amd64"),
                Artifacts.containerd(Registry.NONE, new Version(1, 7, 24), "amd64"),
                Artifacts.runc(Registry.NONE, new Version(1, 1, 5), "amd64"),
                Artifacts.cniPlugins(Registry.NONE, new Version(1, 1, 1), "amd64"),
                Artifacts.helm(Registry.NONE, new Version(3, 19, 0), "linux", "amd64"),
                new HelmBinary(Registry.NONE, new Version(3, 19, 0)).archive()));
    Stream.of("kubeadm", "kubelet", "kubectl")
        .forEach(
            name -> artifacts.add(Artifacts.kubernetes(Registry.NONE, name, KUBERNETES, "amd64")));
    return artifacts;
  }

  private static Path write(Path file, String text) throws IOException {
    Files.createDirectories(file.getParent());
    return Files.writeString(file, text);
  }
}
