package dev.slipway.cli.local;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.cli.Run;
import dev.slipway.core.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the commands say before anything runs. */
class LocalCommandsTest {
  @TempDir Path folder;

  private Run run(String... arguments) {
    return Run.of(
        Map.of("HOME", folder.toString(), "SLIPWAY_MIRROR", folder.toUri().toString()), arguments);
  }

  @Test
  void statusAndDownNeedNoFleet() {
    Run status = run("status", "-o", "json");

    assertThat(status.exitCode()).isZero();
    assertThat(status.json().path("processes")).isEqualTo(Json.array());
    assertThat(run("down", "--purge").exitCode()).isZero();
  }

  @Test
  void kubeconfigAndKubectlPointToUp() {
    for (Run run : List.of(run("kubeconfig", "hub"), run("kubectl", "get", "-o", "json", "-h"))) {
      assertThat(run.exitCode()).isEqualTo(1);
      assertThat(run.out()).isEmpty();
      assertThat(run.err()).contains("slipway up");
    }
  }

  @Test
  void refusesANumberOfMembersOutOfRange() {
    assertThat(run("up", "--members", "-1").exitCode()).isEqualTo(2);
    assertThat(run("up", "--members", "3000").exitCode()).isEqualTo(2);
  }

  @Test
  void findsEveryBadContextBeforeAnythingIsMade() throws IOException {
    Files.writeString(
        Files.createDirectory(folder.resolve(".kube")).resolve("config"),
        """
        contexts: [{name: admin@hub, context: {cluster: c}}]
        clusters: [{name: c, cluster: {server: "https://127.0.0.1:1"}}]
        """);

    Run up = run("up", "--join", "absent", "--join", "admin@hub", "-o", "json");

    assertThat(up.codes()).containsExactly("kubeconfig-unknown-context", "context-name-unusable");
    assertThat(folder.resolve(".slipway/local-fleet")).doesNotExist();
  }
}
