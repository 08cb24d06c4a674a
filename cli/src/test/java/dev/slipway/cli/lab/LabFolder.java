package dev.slipway.cli.lab;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.core.json.Json;
import dev.slipway.testing.Exited;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * The folder {@code examples/fleet} on the lab's first two hosts: east, which hosts the hub, and
 * west. Addresses, logins and images are the lab's, and the clusters get the two settings that its
 * shared kernel and disk need.
 */
final class LabFolder implements AutoCloseable {
  static final String FLEET = "shop";
  static final List<String> MEMBERS = List.of("east", "west");
  static final int NODE_PORT = 30080;

  private static final Path EXAMPLE =
      Path.of(System.getProperty("slipway.root"), "examples", "fleet");
  private static final String VERSION = "v1.34.3";
  private static final String SHARED_MACHINE =
      """
          kubeProxyConfiguration:
            conntrack: {maxPerCore: 0}
          kubeletConfiguration:
            imageGCHighThresholdPercent: 100
            evictionHard: {nodefs.available: "0%", imagefs.available: "0%"}
        network:
      """;
  private static final String REGISTRY =
      """
        registry:
          privateRegistry: %1$s
          insecureRegistries: ["%1$s"]
      """
          .formatted(LabCluster.REGISTRY);

  private final Lab lab;
  private final Path folder;

  /** Writes the folder, and pushes Slipway's image. It touches no host. */
  LabFolder(Lab lab) throws IOException {
    this.lab = lab;
    folder = Files.createDirectory(lab.file("fleet"));
    try (Stream<Path> files = Files.list(EXAMPLE)) {
      for (Path file : files.toList()) {
        Files.copy(file, folder.resolve(file.getFileName()));
      }
    }
    edit("fleet.yaml", "registry.example.com/slipway:1", LabHub.IMAGE);
    edit("fleet.yaml", "registry.k8s.io", LabCluster.REGISTRY);
    edit("web.yaml", "busybox:1.37", LabCluster.REGISTRY + "/busybox:lab");
    for (String member : MEMBERS) {
      String file = member + ".yaml";
      edit(file, "192.0.2.", "10.77.0.");
      edit(
          file,
          "user: ubuntu, privateKeyPath: ~/.ssh/id_ed25519",
          "user: ops, password: lab-password");
      edit(file, "  network:\n", SHARED_MACHINE);
      edit(file, "plugin: bridge\n", "plugin: bridge\n" + REGISTRY);
    }
    Exited.run(
            lab.slipway(
                "image",
                "push",
                LabHub.IMAGE,
                "--base",
                LabCluster.REGISTRY + "/libc:lab",
                "--insecure"),
            "",
            LabHub.LIMIT)
        .successfully();
  }

  /** The same at another release, such as {@code v1.33.4}. */
  LabFolder(Lab lab, String kubernetes) throws IOException {
    this(lab);
    for (String member : MEMBERS) {
      edit(member + ".yaml", VERSION, kubernetes);
    }
  }

  /** Replaces text that must be in the file. */
  void edit(String file, String from, String to) throws IOException {
    String text = Files.readString(folder.resolve(file));
    assertThat(text).as(file).contains(from);
    Files.writeString(folder.resolve(file), text.replace(from, to));
  }

  /** For a test that starts or kills the command itself. */
  ProcessBuilder command(String command, String... more) {
    ProcessBuilder program = lab.slipway(command, "-f", folder.toString(), "-o", "json");
    program.command().addAll(List.of(more));
    return program;
  }

  /** Runs a command that must succeed. */
  JsonNode run(String command, String... more) {
    Exited result = Exited.run(command(command, more), "", LabHub.LIMIT);
    if (result.code() == 1 && result.out().startsWith("{")) {
      // The errors first, since a long message is cut off.
      throw new IllegalStateException(Lab.errorsIn(result) + "\n" + result.err());
    }
    return Json.parse(result.successfully());
  }

  /** A member by its name, or the hub by the Fleet's. */
  LabCluster cluster(String name) throws IOException {
    return new LabCluster(
        lab,
        Files.writeString(
            lab.file(name + ".kubeconfig"),
            Exited.run(lab.slipway("kubeconfig", name), "").successfully()));
  }

  /** One request to the workload on a member's host, from the operator's machine. */
  Exited call(String member) {
    return Exited.run(
        lab.program(
            "lab",
            "run",
            "curl",
            "-fsS",
            "--max-time",
            5,
            "http://10.77.0.%d:%d/".formatted(10 + hostOf(member), NODE_PORT)),
        "");
  }

  /** Each member answers from a pod of its own. */
  void assertAnswersOnBoth() throws IOException {
    for (String member : MEMBERS) {
      LabCluster cluster = cluster(member);
      // kube-proxy may write its rules a moment after the pod is Ready, and another may still be
      // ending.
      LabCluster.eventually(
          () ->
              assertThat(call(member).out().strip())
                  .isEqualTo(
                      "Hello from "
                          + cluster.kubectl(
                              "get pods -n shop -l app=web -o jsonpath={.items[*].metadata.name}")));
    }
  }

  /** Applies the folder again: nothing is planned, and no container restarts. */
  void assertASecondRunChangesNothing() throws IOException {
    List<String> before = containers();
    assertThat(run("apply").path("changes")).isEmpty();
    assertThat(containers()).isEqualTo(before);
  }

  /** Deletes twice, and finds nothing left on the hosts or in Slipway's home. */
  void assertDeleteTakesAllAway() {
    assertThat(Lab.values(run("delete", "--yes").path("findings"), "code")).isEmpty();
    for (String member : MEMBERS) {
      assertThat(
              lab.on(
                  hostOf(member),
                  "find /etc/kubernetes /var/lib/etcd /var/lib/kubelet /var/lib/slipway-hub -type f 2>/dev/null || true; pgrep -l 'kube|etcd|httpd|java' || true"))
          .as(member)
          .isEmpty();
      assertThat(call(member).code()).isNotZero();
      assertThat(Exited.run(lab.slipway("kubeconfig", member), "").code()).isEqualTo(1);
    }
    assertThat(lab.file(".slipway/fleets/" + FLEET)).doesNotExist();
    assertThat(run("delete").path("changes")).isEmpty();
  }

  private List<String> containers() throws IOException {
    List<String> ids = new ArrayList<>();
    for (String member : MEMBERS) {
      ids.addAll(cluster(member).get("pods -A").findValuesAsString("containerID"));
    }
    return ids;
  }

  private static int hostOf(String member) {
    return MEMBERS.indexOf(member) + 1;
  }

  @Override
  public void close() throws IOException, InterruptedException {
    LabHub.endTunnels(lab);
  }
}
