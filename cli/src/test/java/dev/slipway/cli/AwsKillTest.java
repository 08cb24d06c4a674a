package dev.slipway.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.testing.FaultyCloud.Fault;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The real program is killed while AWS carries out one of its writes. */
@Tag("long")
class AwsKillTest {
  private static final Path CASE =
      Path.of(System.getProperty("slipway.root"), "cases/aws-one-worker.yaml");
  private static final int KILLED = 128 + 9;

  @Test
  void applyAndDeleteAreFinishedByTheSameCommand(@TempDir Path folder) throws IOException {
    try (AwsAccount account = new AwsAccount(CASE, folder, Fault.PAGING, Fault.LATENESS)) {
      Map<String, Integer> before = account.moto.holdings();

      kill(account, "apply --yes --no-wait", 30);
      assertThat(account.moto.holdingsSince(before))
          .isNotEmpty()
          .doesNotContainKey("autoscaling_group");
      assertThat(account.run("apply --yes --no-wait")).isNotEmpty();

      assertThat(account.moto.holdingsSince(before))
          .containsAllEntriesOf(
              Map.of(
                  "vpc",
                  1,
                  "internet_gateway",
                  1,
                  "route_table",
                  1,
                  "security_group",
                  3,
                  "network_interface",
                  1,
                  "ebs_volume",
                  1,
                  "lb",
                  1,
                  "launch_template",
                  2,
                  "instance",
                  2));
      int writes = account.proxy.writes().size();
      assertThat(account.run("apply --yes --no-wait")).isEmpty();
      assertThat(account.proxy.writes()).hasSize(writes);

      kill(account, "delete --yes", 20);
      assertThat(account.moto.holdingsSince(before))
          .containsKey("vpc")
          .doesNotContainKey("autoscaling_group");
      account.run("delete --yes");

      assertThat(account.moto.holdingsSince(before)).isEmpty();
      assertThat(account.objects()).isEmpty();
    }
  }

  private static void kill(AwsAccount account, String command, int writes) throws IOException {
    CompletableFuture<Process> process = new CompletableFuture<>();
    account.proxy.cutOffAfter(writes, () -> process.join().destroyForcibly().onExit().join());
    Path log = account.file.resolveSibling("killed.log");
    process.complete(
        Slipway.command(account.environment, account.line(command))
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start());

    assertThat(process.join().onExit().join().exitValue())
        .as(Files.readString(log))
        .isEqualTo(KILLED);
    account.proxy.restore();
  }
}
