package dev.slipway.cli.lab;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.slipway.core.json.Json;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Builds that do not get to their end, and the next run. */
@Tag("long")
class InterruptionJourneyTest {
  @RegisterExtension static final Lab LAB = new Lab(3);

  @Test
  @Timeout(value = 20, unit = TimeUnit.MINUTES)
  void theNextRunFinishesWhatWasKilledLostOrRefused() throws Exception {
    String file = Lab.caseFile("lab-3.yaml");
    killRepeatedly(file);
    LAB.apply(file);
    LAB.smoke("small", 3);
    LAB.reboot("small", 3);
    LAB.smoke("small", 3);
    breakAndReconfigure(file);
    wipeTheEtcdHost(file);
    LAB.run("delete", file, "--yes");
    loseAHost(file);
    LAB.apply(file);
    LAB.smoke("small", 3);
  }

  private static void killRepeatedly(String file) throws Exception {
    long seed = Long.getLong("seed", 1);
    Random random = new Random(seed);
    for (int kills = 0; kills < 5; kills++) {
      Process apply =
          LAB.command("apply", file, "--yes")
              .redirectOutput(ProcessBuilder.Redirect.DISCARD)
              .start();
      // Each run gets a few steps further than the one before.
      assertThat(
              apply
                  .errorReader(UTF_8)
                  .lines()
                  .filter(line -> line.contains(": done"))
                  .skip(random.nextInt(2, 12))
                  .findFirst())
          .as("a step to kill, with seed %d", seed)
          .isPresent();
      List<ProcessHandle> program =
          Stream.concat(apply.descendants(), Stream.of(apply.toHandle())).toList();
      program.forEach(ProcessHandle::destroyForcibly);
      apply.waitFor();
      await().until(() -> program.stream().noneMatch(ProcessHandle::isAlive));
    }
  }

  private static void breakAndReconfigure(String file) throws IOException {
    String broken =
        file.replace("    proxyMode:", "    apiserverArgs: [request-timeout=soon]\n    proxyMode:");
    assertThat(Lab.values(LAB.errorsOf("apply", broken, "--yes"), "message"))
        .anyMatch(
            message ->
                message.contains("refuses its settings") && message.contains("request-timeout"));
    LAB.apply(
        file.replace(
            "    proxyMode:",
            "    apiserverCertExtraSans: [api.example]\n    maxPods: 99\n    masqueradeAll: true\n    proxyMode:"));
    assertThat(LAB.on(1, "openssl x509 -noout -text -in /etc/kubernetes/pki/apiserver.crt"))
        .contains("api.example");
    assertThat(
            LAB.kubectl("small", "get", "node", "node3", "-o", "jsonpath={.status.capacity.pods}")
                .successfully())
        .isEqualTo("99");
  }

  private static void wipeTheEtcdHost(String file) throws IOException {
    LAB.lab("wipe", 1);
    LAB.lab("start", 1);
    LAB.forgetHost("10.77.0.11");
    assertThat(
            Lab.values(
                LAB.errorsOf(
                    "plan", file.replace("    proxyMode:", "    maxPods: 99\n    proxyMode:")),
                "code"))
        .containsExactly("etcd-data-lost");
  }

  private static void loseAHost(String file) throws IOException {
    Process apply = LAB.command("apply", file, "--yes").start();
    try (BufferedReader progress = apply.errorReader(UTF_8)) {
      assertThat(
              progress
                  .lines()
                  .filter(
                      line ->
                          line.startsWith("node3")
                              && line.contains("containerd")
                              && line.contains(": done"))
                  .findFirst())
          .isPresent();
      LAB.lab("stop", 3);
      progress.transferTo(Writer.nullWriter());
    }
    assertThat(
            Lab.values(Json.parse(apply.getInputStream().readAllBytes()).path("findings"), "code"))
        .containsAnyOf("host-lost", "host-unreachable");
    LAB.lab("start", 3);
  }
}
