package dev.slipway.local.daemon;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.slipway.core.finding.Failure;
import dev.slipway.local.Launch;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DaemonsTest {
  @TempDir Path folder;
  private Daemons daemons;

  @BeforeEach
  void open() {
    daemons = new Daemons(folder.resolve("run"));
  }

  @AfterEach
  void stopAll() throws Exception {
    daemons.stop("worker", Duration.ZERO);
  }

  private Launch worker(String script, String... arguments) {
    List<String> command = new ArrayList<>(List.of("/bin/sh", "-c", script, "sh"));
    command.addAll(List.of(arguments));
    return new Launch("worker", command, Map.of("PATH", "/usr/bin:/bin"), folder.resolve("log"));
  }

  private static void awaitLine(Launch launch, String line) {
    await().atMost(Duration.ofMinutes(1)).until(() -> launch.lastLines().contains(line));
  }

  @Test
  void aLaterCommandFindsAndStopsAProcess() throws Exception {
    ProcessId id = daemons.start(worker("exec sleep 600"));

    Daemons later = new Daemons(folder.resolve("run"));
    assertThat(later.running()).containsExactly(Map.entry("worker", id));
    later.stop("worker", Duration.ofMinutes(1));

    assertThat(id.alive()).isFalse();
    assertThat(later.running()).isEmpty();
  }

  @Test
  void killsAProcessThatWillNotEnd() throws Exception {
    Launch stubborn = worker("trap '' TERM; echo deaf; exec sleep 600");
    ProcessId id = daemons.start(stubborn);
    awaitLine(stubborn, "deaf");

    daemons.stop("worker", Duration.ofMillis(50));

    assertThat(id.alive()).isFalse();
  }

  @Test
  void argumentsStayText() throws Exception {
    Launch echo = worker("printf '%s\\n' \"$1\"", "a b; $(false) '\"");
    daemons.start(echo);

    awaitLine(echo, "a b; $(false) '\"");
  }

  @Test
  void aProcessIsOutOfDateOnceItsCommandOrAFileThatItNamesChanges() throws Exception {
    Path key = Files.writeString(folder.resolve("key"), "old");
    Launch launch = worker("exec sleep 600", "--key=" + key);
    ProcessId id = daemons.start(launch);

    assertThat(daemons.current(launch)).contains(id);
    assertThat(daemons.current(worker("exec sleep 601", "--key=" + key))).isEmpty();
    Files.writeString(key, "new");
    assertThat(daemons.current(launch)).isEmpty();
  }

  @Test
  void neverSignalsAStrangerThatWasGivenARecordedPid() throws Exception {
    Process stranger = new ProcessBuilder("sleep", "600").start();
    try {
      Files.createDirectories(folder.resolve("run"));
      Files.writeString(
          folder.resolve("run/worker.json"),
          """
          {"version": 1, "pid": %d, "started": "an-earlier-boot+4711", "fingerprint": "00"}
          """
              .formatted(stranger.pid()));

      assertThat(daemons.running()).isEmpty();
      daemons.stop("worker", Duration.ZERO);

      assertThat(stranger.isAlive()).isTrue();
    } finally {
      stranger.destroyForcibly();
    }
  }

  @Test
  void refusesARecordThatItCannotRead() throws Exception {
    Files.createDirectories(folder.resolve("run"));
    Files.writeString(folder.resolve("run/other.json"), "{\"version\": 2}");

    assertThatThrownBy(daemons::running).isInstanceOf(Failure.class).hasMessageContaining("newer");
  }
}
