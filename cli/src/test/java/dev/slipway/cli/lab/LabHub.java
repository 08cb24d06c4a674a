package dev.slipway.cli.lab;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.core.json.Json;
import dev.slipway.local.daemon.Daemons;
import dev.slipway.testing.Exited;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** The first host of a lab as a cluster for a hub, with Slipway's image in the lab's registry. */
final class LabHub implements AutoCloseable {
  static final String NAMESPACE = "slipway-hub";
  static final String IMAGE = LabCluster.REGISTRY + "/slipway:journey";

  static final Duration LIMIT = Duration.ofMinutes(20);

  private final Lab lab;
  private final LabCluster host;
  private final List<LabCluster> members;

  /**
   * Builds the host, and a cluster (member1 and up) on each of so many further hosts. It installs
   * no hub.
   */
  LabHub(Lab lab, int members) {
    this.lab = lab;
    CompletableFuture<Exited> pushed =
        CompletableFuture.supplyAsync(
            () ->
                Exited.run(
                    lab.slipway(
                        "image",
                        "push",
                        IMAGE,
                        "--base",
                        LabCluster.REGISTRY + "/libc:lab",
                        "--insecure"),
                    "",
                    LIMIT),
            Thread::startVirtualThread);
    List<LabCluster> clusters =
        IntStream.rangeClosed(0, members)
            .boxed()
            .gather(
                Gatherers.mapConcurrent(
                    members + 1,
                    number ->
                        LabCluster.onHost(
                            lab, number + 1, number == 0 ? "host" : "member" + number)))
            .toList();
    pushed.join().successfully();
    host = clusters.getFirst();
    this.members = clusters.subList(1, clusters.size());
  }

  LabCluster host() {
    return host;
  }

  /** From 1; it is on the lab's host of the next number. */
  LabCluster member(int number) {
    return members.get(number - 1);
  }

  /** Installs or repairs the hub, and returns it by the kubeconfig that was written. */
  LabCluster init(String... more) {
    return hubIn(run(installing("init", more)));
  }

  LabCluster hubIn(JsonNode output) {
    return new LabCluster(lab, Path.of(Json.text(output.path("kubeconfig"))));
  }

  /** {@code fleet init} or {@code fleet restore FILE}, with the lab's images. */
  ProcessBuilder installing(String words, String... more) {
    return fleet(
        host, words + " --yes --registry " + LabCluster.REGISTRY + " --image " + IMAGE, more);
  }

  /**
   * A {@code fleet} command with the kubeconfig of the host or the hub. The words hold no spaces.
   */
  ProcessBuilder fleet(LabCluster cluster, String words, String... more) {
    ProcessBuilder program = lab.slipway("fleet");
    program.command().addAll(List.of(words.split(" ")));
    program
        .command()
        .addAll(List.of("--kubeconfig", cluster.kubeconfig().toString(), "-o", "json"));
    program.command().addAll(List.of(more));
    return program;
  }

  static JsonNode run(ProcessBuilder command) {
    return Json.parse(Exited.run(command, "", LIMIT).successfully());
  }

  /** The codes of all findings of a command that must fail. */
  static List<String> refusal(ProcessBuilder command) {
    Exited result = Exited.run(command, "", LIMIT);
    assertThat(result.code()).as(result.err()).isEqualTo(1);
    return Lab.values(Json.parse(result.out()).path("findings"), "code");
  }

  /** Ends what Slipway has left running outside the lab's hosts: tunnels, and a local hub. */
  @Override
  public void close() throws IOException, InterruptedException {
    Exited.run(lab.slipway("down"), "").successfully();
    endTunnels();
  }

  /** As a reboot of the user's machine does. */
  void endTunnels() throws IOException, InterruptedException {
    endTunnels(lab);
  }

  static void endTunnels(Lab lab) throws IOException, InterruptedException {
    Path tunnels = lab.file(".slipway/tunnels");
    if (Files.exists(tunnels)) {
      try (Stream<Path> folders = Files.list(tunnels)) {
        for (Path folder : folders.filter(Files::isDirectory).toList()) {
          new Daemons(folder).stop("tunnel", Duration.ZERO);
        }
      }
    }
  }
}
