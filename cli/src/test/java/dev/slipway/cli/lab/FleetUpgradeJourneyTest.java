package dev.slipway.cli.lab;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.slipway.core.json.Json;
import dev.slipway.testing.Exited;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.assertj.core.api.AutoCloseableSoftAssertions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;

/**
 * The example fleet goes from 1.33.4 to 1.34.3 while a client calls its workload on both clusters.
 * West first gets a controller manager that ends once it leads, and the run is killed while the
 * hub's own host is down.
 */
@Tag("long")
class FleetUpgradeJourneyTest {
  @RegisterExtension static final Lab LAB = new Lab(2);

  private static final String FATAL_FLAG =
      "    controllerManagerArgs: [pv-recycler-pod-template-filepath-nfs=/absent]\n";
  private static final String PROXY_MODE = "    proxyMode: iptables\n";

  @Test
  @Timeout(value = 60, unit = TimeUnit.MINUTES)
  void theWorkloadAnswersThroughAStageThatFailsAndARunThatIsKilled()
      throws IOException, InterruptedException {
    try (LabFolder folder = new LabFolder(LAB, "v1.33.4");
        var softly = new AutoCloseableSoftAssertions()) {
      folder.run("apply", "--yes");
      folder.assertAnswersOnBoth();
      LabCluster hub = folder.cluster(LabFolder.FLEET);
      Path calls = LAB.file("calls");
      Process traffic =
          LAB.program("traffic", "rounds", url(11), url(12))
              .redirectOutput(calls.toFile())
              .redirectError(ProcessBuilder.Redirect.INHERIT)
              .start();
      try {
        await().atMost(Duration.ofMinutes(1)).until(() -> !Files.readString(calls).isEmpty());
        for (String member : LabFolder.MEMBERS) {
          folder.edit(member + ".yaml", "v1.33.4", "v1.34.3");
        }
        folder.edit("west.yaml", PROXY_MODE, PROXY_MODE + FATAL_FLAG);
        softly.check(() -> westFailsAndEastIsLeftAlone(folder, hub));
        folder.edit("west.yaml", FATAL_FLAG, "");
        softly.check(() -> killedWhileEastIsDown(folder));
        folder.run("apply", "--yes");
        folder.assertAnswersOnBoth();
      } finally {
        traffic.getOutputStream().close();
        traffic.waitFor();
        LoggerFactory.getLogger(getClass()).info("{}", summary(Files.readAllLines(calls)));
      }
      softly.check(() -> assertEveryRoundWasAnswered(Files.readAllLines(calls)));

      assertThat(hub.get("clusters").findValuesAsString("kubernetesVersion"))
          .hasSize(2)
          .allMatch(version -> version.startsWith("v1.34.3"));
      assertThat(hub.kubectl("get clusters -o jsonpath={..taints}{..annotations}"))
          .doesNotContain("slipway.dev/maintenance");
      for (String member : LabFolder.MEMBERS) {
        LabCluster cluster = folder.cluster(member);
        assertThat(cluster.kubectl("get deployment web -n shop -o jsonpath={.spec.replicas}"))
            .isEqualTo("1");
        assertThat(cluster.kubectl("get replicasets -n kube-system -o name"))
            .doesNotContain("slipway-check");
      }
      folder.assertASecondRunChangesNothing();
      folder.assertDeleteTakesAllAway();
    }
  }

  private static void westFailsAndEastIsLeftAlone(LabFolder folder, LabCluster hub)
      throws IOException {
    Exited failed = Exited.run(folder.command("apply", "--yes"), "", LabHub.LIMIT);
    assertThat(Lab.values(Lab.errorsIn(failed), "code"))
        .as(failed.err())
        .containsExactly("controller-crashing", "upgrade-stopped");
    List<JsonNode> stages =
        Json.items(Json.parse(failed.out()).path("changes"))
            .filter(change -> Json.text(change.path("id")).startsWith("upgrade/"))
            .toList();
    assertThat(Lab.values(stages, "id"))
        .containsExactly(
            "upgrade/stage-1/hand-over",
            "upgrade/stage-1/west/upgrade",
            "upgrade/stage-1/west/hand-back",
            "upgrade/stage-2/hand-over",
            "upgrade/stage-2/east/upgrade",
            "upgrade/stage-2/east/hand-back");
    assertThat(Json.strings(stages.getFirst().path("objects")))
        .containsExactly("~ Deployment shop/web: 1 replica to east");
    assertThat(hub.kubectl("get cluster east -o jsonpath={.status.kubernetesVersion}"))
        .startsWith("v1.33.4");
    assertThat(
            folder
                .cluster("east")
                .kubectl("get deployment web -n shop -o jsonpath={.status.readyReplicas}"))
        .isEqualTo("2");
  }

  private static void killedWhileEastIsDown(LabFolder folder)
      throws IOException, InterruptedException {
    Path said = LAB.file("killed.log");
    Process run =
        folder
            .command("apply", "--yes")
            .redirectErrorStream(true)
            .redirectOutput(said.toFile())
            .start();
    try {
      await()
          .atMost(LabHub.LIMIT)
          .pollInterval(Duration.ofMillis(200))
          .until(
              () ->
                  !run.isAlive()
                      || Files.readString(said)
                          .lines()
                          .anyMatch(line -> line.matches("east .*Set up the control plane.*")));
      assertThat(run.isAlive()).as(Files.readString(said)).isTrue();
    } finally {
      run.descendants().forEach(ProcessHandle::destroyForcibly);
      run.destroyForcibly().waitFor();
    }
  }

  /**
   * A round is answered if either cluster answers, as it would be behind a balancer that tries
   * both.
   */
  private static void assertEveryRoundWasAnswered(List<String> rounds) {
    assertThat(rounds).filteredOn(round -> round.endsWith(" 0 0")).isEmpty();
    assertThat(rounds).as("east served alone").anyMatch(round -> round.endsWith(" 1 0"));
    assertThat(rounds).as("west served alone").anyMatch(round -> round.endsWith(" 0 1"));
  }

  private static String summary(List<String> rounds) {
    double[] times =
        rounds.stream()
            .mapToDouble(round -> Double.parseDouble(round.substring(0, round.indexOf(' '))))
            .toArray();
    return String.format(
        Locale.ROOT,
        "%d rounds in %.0f s, at most %.1f s apart; by what east and west answered: %s",
        times.length,
        times.length == 0 ? 0 : times[times.length - 1] - times[0],
        IntStream.range(1, times.length).mapToDouble(i -> times[i] - times[i - 1]).max().orElse(0),
        rounds.stream()
            .collect(
                Collectors.groupingBy(
                    round -> round.substring(round.indexOf(' ') + 1),
                    TreeMap::new,
                    Collectors.counting())));
  }

  private static String url(int host) {
    return "http://10.77.0.%d:%d/".formatted(host, LabFolder.NODE_PORT);
  }
}
