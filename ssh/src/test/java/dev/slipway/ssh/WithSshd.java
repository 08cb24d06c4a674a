package dev.slipway.ssh;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.state.FolderStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import org.assertj.core.api.Assertions;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A server, a home folder and a connector for each test. */
abstract class WithSshd {
  @TempDir Path folder;
  Path home;
  Sshd sshd;
  FolderStore state;
  Connector connector;

  @BeforeEach
  void start() throws IOException {
    home = folder.resolve("home");
    Files.createDirectories(home.resolve(".ssh"));
    sshd = new Sshd(folder.resolve("server"));
    state = new FolderStore(folder.resolve("state"));
    connector =
        new Connector(
            Map.of(
                "HOME",
                home.toString(),
                "USER",
                Sshd.USER,
                "PATH",
                sshd.folder + "/bin:/usr/bin:/bin",
                "SSH_AUTH_SOCK",
                folder + "/agent"),
            state);
  }

  @AfterEach
  void stop() throws IOException {
    connector.close();
    sshd.close();
  }

  Shell open(Logins login) {
    return connector.open("node1", login.build());
  }

  void assertWorks(Logins login) throws InterruptedException {
    try (Shell shell = open(login)) {
      assertThat(run(shell, "echo in")).isEqualTo(new Shell.Result(0, "in\n", ""));
    }
  }

  static Shell.Result run(Shell shell, String script) throws InterruptedException {
    return shell.run(script, Sshd.PATIENCE);
  }

  Finding refusal(Logins login, String code) {
    return finding(() -> open(login), code);
  }

  static Finding finding(ThrowingCallable call, String code) {
    Finding finding = Assertions.catchThrowableOfType(Failure.class, call).findings().getFirst();
    assertThat(finding.code()).as(finding.toString()).isEqualTo(code);
    assertThat(finding.subject()).isEqualTo("node1");
    assertThat(finding.message()).contains("node1");
    return finding;
  }

  static <T> Future<T> inBackground(Callable<T> call) {
    var task = new java.util.concurrent.FutureTask<>(call);
    Thread.startVirtualThread(task);
    return task;
  }

  static void awaitFile(Path file) {
    await().atMost(Sshd.PATIENCE).until(() -> Files.exists(file));
  }
}
