package dev.slipway.cluster.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.slipway.cluster.blueprint.Node;
import dev.slipway.cluster.spec.Host;
import dev.slipway.cluster.spec.Version;
import dev.slipway.testing.Exited;
import dev.slipway.testing.Servers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A real kubeadm, shut into a folder that it takes for the root of a node. */
record Kubeadm(Path program, Version version) {
  private static final Logger LOG = LoggerFactory.getLogger(Kubeadm.class);

  /** That of the test servers, and those of the lab. */
  static List<Kubeadm> all() throws IOException {
    List<Path> programs = new ArrayList<>(List.of(Servers.binaries().resolve("kubeadm")));
    String lab = System.getenv().getOrDefault("LAB_CACHE", "");
    if (lab.isEmpty()) {
      LOG.warn("LAB_CACHE is not set, so only one version of kubeadm is tried");
    } else {
      try (Stream<Path> folders = Files.list(Path.of(lab, "conda"))) {
        folders.sorted().forEach(folder -> programs.add(folder.resolve("bin/kubeadm")));
      }
    }
    Map<Version, Kubeadm> found = new TreeMap<>();
    programs.stream()
        .filter(Files::isExecutable)
        .map(Kubeadm::at)
        .forEach(it -> found.put(it.version, it));
    assumeTrue(!found.isEmpty(), "there is no kubeadm in SLIPWAY_BINARIES or LAB_CACHE");
    return List.copyOf(found.values());
  }

  private static Kubeadm at(Path program) {
    String printed =
        Exited.run(new ProcessBuilder(program.toString(), "version", "-o", "short"), "")
            .successfully();
    return new Kubeadm(program, Version.parse(printed.strip().split("[-+]", 2)[0]).orElseThrow());
  }

  /** Binds the placeholders as a host would. */
  static String bound(String text, Host host) {
    return text.replace(Node.NAME, host.name())
        .replace(Node.IP, host.address())
        .replace(Node.IP6, host.address6());
  }

  /** Runs a command on the configuration, and returns its standard output. */
  String run(Path root, String config, String command) throws IOException {
    Files.writeString(root.resolve("kubeadm.yaml"), config);
    List<String> line = new ArrayList<>();
    if (!System.getProperty("user.name").equals("root")) {
      line.addAll(List.of("unshare", "--map-root-user"));
      assumeTrue(
          Exited.run(new ProcessBuilder("sh", "-c", "unshare --map-root-user true"), "").code()
              == 0,
          "shutting kubeadm into a folder takes root or user namespaces");
    }
    line.addAll(List.of(program.toString(), "--rootfs", root.toString()));
    line.addAll(List.of(command.split(" ")));
    line.add("--config=/kubeadm.yaml");
    Exited exited = Exited.run(new ProcessBuilder(line), "");
    String output = exited.successfully();
    // It only warns of a field that it does not know.
    assertThat(exited.err())
        .doesNotContain("unknown field", "error unmarshaling", "unknown configuration");
    return output;
  }

  @Override
  public String toString() {
    return version.toString();
  }
}
