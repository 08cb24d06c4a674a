package dev.slipway.hosts.kubekey;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.cluster.check.Checks;
import dev.slipway.core.finding.Finding;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.regex.Pattern;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.lifecycle.AfterProperty;
import net.jqwik.api.lifecycle.BeforeProperty;

class ReaderPropertiesTest {
  private static final String PASSWORD = "Zq7xKw9Vb3";
  private static final String CLUSTER =
      """
      apiVersion: kubekey.kubesphere.io/v1alpha2
      kind: Cluster
      metadata:
        name: sample
      spec:
        hosts:
        - {name: node1, address: 192.0.2.1, user: ops, password: Zq7xKw9Vb3}
        - name: node2
          address: 192.0.2.2
          password: Zq7xKw9Vb3
          taints: ["a=b:NoSchedule"]
        roleGroups:
          etcd: [node1]
          master: [node1]
          worker: ["node[1:2]"]
        kubernetes:
          version: v1.34.3
          containerManager: containerd
          maxPods: 100
          kubeletArgs: [--v=2]
        network:
          plugin: calico
          kubePodsCIDR: 10.233.64.0/18
        registry:
          auths:
            r.example.com: {username: u, password: Zq7xKw9Vb3}
      """;
  private static final String INVENTORY =
      """
      apiVersion: kubekey.kubesphere.io/v1
      kind: Inventory
      spec:
        hosts:
          node1:
            connector: {host: 192.0.2.1, user: ops, password: Zq7xKw9Vb3}
        groups:
          kube_control_plane: {hosts: [node1]}
          etcd: {groups: [kube_control_plane]}
      ---
      apiVersion: kubekey.kubesphere.io/v1
      kind: Config
      spec:
        kubernetes: {kube_version: v1.34.3}
        image_registry:
          auth: {registry: r.example.com, username: u, password: Zq7xKw9Vb3}
      """;
  private static final Pattern KEY = Pattern.compile("(?<![\\w.=])[A-Za-z]+(?=:\\s)");
  private static final List<String> PIECES =
      List.of(
          "", " ", "\n", ",", ":", ": ", "- ", "{", "}", "[", "]", "\"", "~", "#", "0", "[]", "{}",
          "/");

  private Path folder;

  @BeforeProperty
  void makeFolder() throws IOException {
    folder = Files.createTempDirectory("reader");
  }

  @AfterProperty
  void removeFolder() throws IOException {
    Files.deleteIfExists(folder.resolve("cluster.yaml"));
    Files.delete(folder);
  }

  private KubeKeyFiles.Result read(String text) {
    return Reading.of(folder, text, Map.of()).result();
  }

  @Property(seed = "1", tries = 60)
  void keyCaseLineEndsAndAByteOrderMarkChangeNothing(
      @ForAll long seed, @ForAll boolean crlf, @ForAll boolean mark) {
    Random random = new Random(seed);
    String text =
        KEY.matcher(CLUSTER)
            .replaceAll(
                key ->
                    random.nextBoolean()
                        ? key.group().toUpperCase(Locale.ROOT)
                        : key.group().toLowerCase(Locale.ROOT));
    KubeKeyFiles.Result result =
        read((mark ? "\uFEFF" : "") + text.replace("\n", crlf ? "\r\n" : "\n"));
    assertThat(result.findings()).isEmpty();
    assertThat(result).isEqualTo(read(CLUSTER));
  }

  @Property(seed = "1", tries = 3000)
  void slipsNeverThrowAndNeverShowThePassword(
      @ForAll long seed, @ForAll boolean four, @ForAll @IntRange(min = 1, max = 3) int slips) {
    Random random = new Random(seed);
    StringBuilder text = new StringBuilder(four ? INVENTORY : CLUSTER);
    for (int i = 0; i < slips; i++) {
      // Half of the slips fall just before a password, where they can do most harm.
      int at =
          random.nextBoolean()
              ? random.nextInt(text.length())
              : Math.max(
                  0, text.indexOf(PASSWORD, random.nextInt(text.length())) - random.nextInt(14));
      text.replace(at, at + random.nextInt(3), PIECES.get(random.nextInt(PIECES.size())));
    }
    KubeKeyFiles.Result result = read(text.toString());
    List<Finding> findings = new ArrayList<>(result.findings());
    result
        .clusters()
        .forEach(cluster -> findings.addAll(Checks.of(cluster.spec(), LocalDate.EPOCH)));
    assertThat(findings.toString()).as("%s", text).doesNotContain(PASSWORD);
    assertThat(result.findings()).allMatch(finding -> !finding.fix().isBlank());
  }
}
