package dev.slipway.ssh;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.slipway.core.finding.Finding;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ConnectionTest extends WithSshd {
  private Future<Shell.Result> startScript(Shell shell) {
    Future<Shell.Result> call =
        inBackground(
            () ->
                shell.run(
                    "cd %s; touch began; until [ -e go ]; do sleep 0.1; done; echo done"
                        .formatted(folder),
                    Duration.ofMinutes(5)));
    awaitFile(folder.resolve("began"));
    return call;
  }

  private static Finding lost(Future<?> call) {
    return finding(
        () -> {
          try {
            call.get();
          } catch (ExecutionException e) {
            throw e.getCause();
          }
        },
        "host-lost");
  }

  @Test
  void aClosedPortIsUnreachableAlsoBehindABastion() throws Exception {
    try (Socket holder = new Socket()) {
      holder.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
      Logins login = Logins.at(holder.getLocalPort());

      assertThat(refusal(login, "host-unreachable").message()).contains("refused");
      assertThat(refusal(sshd.login().via(login), "host-unreachable").message())
          .contains("bastion", "refused");
      assertThat(refusal(login.via(sshd.login()), "host-unreachable").message())
          .contains("from 127.0.0.1:" + sshd.port(), "refused");
    }
  }

  @Test
  void aSilentPortTimesOut() {
    sshd.freeze();

    assertThat(refusal(sshd.login().timeout(Duration.ofSeconds(1)), "host-unreachable").message())
        .contains("within 1 s");
  }

  @Test
  void anotherKindOfServerIsNamed() throws Exception {
    try (ServerSocket web = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      var _ =
          inBackground(
              () -> {
                try (Socket socket = web.accept()) {
                  socket
                      .getOutputStream()
                      .write("HTTP/1.1 400 Bad Request\r\n\r\n".getBytes(UTF_8));
                  socket.shutdownOutput();
                  return socket.getInputStream().readAllBytes();
                }
              });

      assertThat(refusal(Logins.at(web.getLocalPort()), "host-not-ssh").message())
          .contains("HTTP/1.1 400");
    }
  }

  @Test
  void aServerWithNoCipherInCommonIsNamed() throws Exception {
    sshd.configure("Ciphers 3des-cbc");

    assertThat(refusal(sshd.login(), "ssh-handshake-failed").message()).contains("3des-cbc");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Ciphers aes256-ctr",
        "Ciphers aes128-gcm@openssh.com",
        "Ciphers chacha20-poly1305@openssh.com",
        "KexAlgorithms ecdh-sha2-nistp384",
        "KexAlgorithms diffie-hellman-group14-sha256"
      })
  void speaksWithAServerThatAllowsLittle(String setting) throws Exception {
    sshd.configure(setting);

    assertWorks(sshd.login());
  }

  @Test
  void aBrokenConnectionEndsTheCallAndTheNextConnectsAgain() throws Exception {
    Shell shell = open(sshd.login());
    Future<Shell.Result> call = startScript(shell);

    sshd.dropConnections();

    lost(call);
    assertThat(run(shell, "echo back").out()).isEqualTo("back\n");
  }

  @Test
  void aSilentHostIsWaitedForOnlyWhileItsKernelAnswers() throws Exception {
    Shell shell = open(sshd.login());
    Future<Shell.Result> call = startScript(shell);

    sshd.freeze();
    await("a second knock, which shows that the first was believed")
        .atMost(Sshd.PATIENCE)
        .until(() -> sshd.connections.get() >= 3);
    assertThat(call).isNotDone();
    sshd.stopListening();

    assertThat(lost(call).message()).contains("neither keep-alives nor new connections");
  }

  @Test
  void callersThatHangUpAtOnceDoNotEndTheServer() throws Exception {
    for (int caller = 0; caller < 40; caller++) {
      new Socket(InetAddress.getLoopbackAddress(), sshd.port()).close();
    }

    assertWorks(sshd.login().timeout(Sshd.PATIENCE));
  }

  @Test
  void hostsShareABastion() throws Exception {
    try (Sshd bastion = new Sshd(folder.resolve("bastion"))) {
      assertWorks(sshd.login().via(bastion.login()));
      Shell second = open(sshd.login().via(bastion.login()));
      assertThat(state.list("ssh")).hasSize(2);
      Future<Shell.Result> call = startScript(second);

      bastion.dropConnections();

      lost(call);
      assertThat(run(second, "echo back").out()).isEqualTo("back\n");
    }
  }

  @Test
  void followsTheUsersConfigurationThroughTwoJumps() throws Exception {
    Files.writeString(
        home.resolve(".ssh/config"),
        """
        Host inner
          ProxyJump gate,127.0.0.1:%s
        Host *
          HostName 127.0.0.1
          Port %s
          User %s
          IdentityFile %s/key
        """
            .formatted(sshd.port(), sshd.port(), Sshd.USER, sshd.folder));

    assertWorks(Logins.named("inner"));
    assertThat(sshd.connections.get()).isGreaterThanOrEqualTo(3);
    assertThat(connector.forget("inner")).isTrue();
  }
}
