package dev.slipway.hosts.kubekey;

import static java.util.Objects.requireNonNull;

import dev.slipway.cluster.spec.ClusterSpec;
import dev.slipway.core.finding.Finding;
import dev.slipway.ssh.Login;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** What the reader makes of a text. */
record Reading(KubeKeyFiles.Result result) {
  /** A cluster without findings. A test's own lines go below {@code spec}, from line 9. */
  static final String SMALL =
      """
      apiVersion: kubekey.kubesphere.io/v1alpha2
      kind: Cluster
      metadata: {name: small}
      spec:
        hosts:
        - {name: node1, address: 192.0.2.11, password: hunter2}
        roleGroups: {etcd: [node1], master: [node1]}
        kubernetes: {version: v1.34.3, containerManager: containerd}
      """;

  static Reading of(Path folder, String text, Map<String, String> environment) {
    try {
      Path file = Files.writeString(folder.resolve("cluster.yaml"), text);
      return new Reading(KubeKeyFiles.read(List.of(file), environment));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  ClusterSpec spec() {
    return result.clusters().getFirst().spec();
  }

  Login login(String host) {
    return requireNonNull(result.clusters().getFirst().logins().get(host));
  }

  /** Each finding as its line, weight and code. */
  List<String> findings() {
    return result.findings().stream().map(Reading::brief).toList();
  }

  private static String brief(Finding finding) {
    String weight =
        finding.judgement() ? "judgement" : finding.severity().name().toLowerCase(Locale.ROOT);
    return requireNonNull(finding.position()).line() + " " + weight + " " + finding.code();
  }
}
