package dev.slipway.ssh;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The contract of a shell, over SSH and on this machine. */
class ShellTest extends WithSshd {
  private Shell shell(boolean local) {
    return open(local ? sshd.login().local() : sshd.login());
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void runsScriptsApartFromEachOther(boolean local) throws Exception {
    Shell shell = shell(local);

    assertThat(run(shell, "cat; printf 'größe'; echo no >&2; export A=1; cd /tmp; exit 3"))
        .isEqualTo(new Shell.Result(3, "größe", "no\n"));
    assertThat(run(shell, "echo \"$A$script$PWD\"").out()).isEqualTo("/\n");
    assertThat(run(shell, "")).isEqualTo(new Shell.Result(0, "", ""));
    assertThat(run(shell, "set -e; false; echo on")).isEqualTo(new Shell.Result(1, "", ""));
    assertThat(run(shell, "kill -9 $$").exit()).isEqualTo(137);
    assertThat(run(shell, "if then").exit()).isEqualTo(2);
    assertThat(run(shell, "wc -c <<'END'\n" + "é\\".repeat(200_000) + "\nEND").out())
        .isEqualTo("600001\n");
    assertThat(run(shell, ": s3cret; ps -ww -o args= -p $$,$PPID").out())
        .contains("bash")
        .doesNotContain("s3cret");
    finding(() -> run(shell, "echo \0"), "script-invalid");
  }

  @Test
  void boundsOutputAndKeepsBothEnds() throws Exception {
    String out = run(shell(false), "echo first; head -c 20000000 /dev/zero; echo last").out();

    assertThat(out.length()).isLessThan(9 << 20);
    assertThat(
            out.startsWith("first\n") && out.endsWith("last\n") && out.contains("bytes left out"))
        .isTrue();
  }

  @Test
  void whatAScriptLeavesRunningNeitherBlocksNorDisturbsTheNext() throws Exception {
    Shell shell = shell(false);
    run(
        shell,
        "cd %s; mkfifo go done; (trap '' PIPE; read -r <go; echo late; echo >done) &"
            .formatted(folder));

    assertThat(run(shell, "cd %s; echo >go; read -r <done; echo own".formatted(folder)).out())
        .isEqualTo("own\n");
  }

  @ParameterizedTest
  @ValueSource(ints = {10, 2})
  void manyCallsRunInParallelWithinMaxSessions(int maxSessions) throws Exception {
    sshd.configure("MaxSessions " + maxSessions);
    Shell shell = shell(false);
    // No call ends before two have begun.
    String script =
        "cd %s; touch began$$; until set -- began*; (($# > 1)); do sleep 0.05; done; echo "
            .formatted(folder);
    List<Future<Shell.Result>> calls =
        IntStream.range(0, 40).mapToObj(i -> inBackground(() -> run(shell, script + i))).toList();

    for (int i = 0; i < calls.size(); i++) {
      assertThat(calls.get(i).get()).isEqualTo(new Shell.Result(0, i + "\n", ""));
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anInterruptStopsTheScriptOnTheHost(boolean local) throws Exception {
    Shell shell = shell(local);
    Future<Shell.Result> call =
        inBackground(
            () ->
                run(
                    shell,
                    "cd %s; trap 'touch stopped; exit' TERM; touch began; while :; do sleep 0.1; done 2>/dev/null"
                        .formatted(folder)));
    awaitFile(folder.resolve("began"));

    call.cancel(true);

    awaitFile(folder.resolve("stopped"));
    assertThat(run(shell, "echo next").out()).isEqualTo("next\n");
  }

  @Test
  void aScriptThatOverrunsIsAFinding() throws Exception {
    Shell shell = shell(false);

    finding(() -> shell.run("sleep 600", Duration.ofMillis(200)), "script-timeout");
    assertThat(run(shell, "echo next").out()).isEqualTo("next\n");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void uploadsWholeOrNotAtAll(boolean local) throws Exception {
    Shell shell = shell(local);
    byte[] content = new byte[5_000_001];
    new Random(1).nextBytes(content);
    Path file = Files.write(folder.resolve("file"), content);
    Path target = folder.resolve("new/it's $(a) file");

    shell.upload(file, target.toString());
    assertThat(Files.mismatch(file, target)).isEqualTo(-1);
    assertThat(Files.getPosixFilePermissions(target))
        .isEqualTo(PosixFilePermissions.fromString("rw-------"));

    assertThat(finding(() -> shell.upload(file, target + "/below"), "upload-failed").evidence())
        .isNotEmpty();
    finding(() -> shell.upload(folder.resolve("absent"), target.toString()), "upload-failed");
    finding(() -> shell.upload(home, target.toString()), "upload-failed");
    assertThat(Files.mismatch(file, target)).isEqualTo(-1);

    shell.upload(Files.createFile(folder.resolve("empty")), target.toString());
    assertThat(target).isEmptyFile();
    await().atMost(Sshd.PATIENCE).until(() -> target.getParent().toFile().list().length == 1);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void forwardsManyConnectionsAtOnce(boolean local) throws Exception {
    try (ServerSocket echo = new ServerSocket(0, 100, InetAddress.getLoopbackAddress())) {
      var _ = inBackground(() -> echo(echo));
      InetSocketAddress address = shell(local).forward("127.0.0.1", echo.getLocalPort());
      List<Future<Boolean>> calls =
          IntStream.range(0, 30)
              .mapToObj(i -> inBackground(() -> echoes(address, i == 0 ? 5_000_000 : 1000 * i)))
              .toList();

      assertThat(address.getAddress().isLoopbackAddress()).isTrue();
      for (Future<Boolean> call : calls) {
        assertThat(call.get()).isTrue();
      }
    }
  }

  /** Answers only once the client has closed its half. */
  private static Void echo(ServerSocket server) throws IOException {
    while (true) {
      Socket socket = server.accept();
      var _ =
          inBackground(
              () -> {
                try (socket) {
                  socket.getOutputStream().write(socket.getInputStream().readAllBytes());
                  return null;
                }
              });
    }
  }

  private static boolean echoes(InetSocketAddress address, int size) throws IOException {
    byte[] sent = new byte[size];
    new Random(size).nextBytes(sent);
    try (Socket socket = new Socket(address.getAddress(), address.getPort())) {
      socket.getOutputStream().write(sent);
      socket.shutdownOutput();
      return Arrays.equals(socket.getInputStream().readAllBytes(), sent);
    }
  }

  @Test
  void forbiddenForwardingIsAFinding() throws Exception {
    sshd.configure("AllowTcpForwarding no");

    finding(() -> shell(false).forward("127.0.0.1", sshd.port()), "ssh-forwarding-forbidden");
  }
}
