package dev.slipway.ssh;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.apache.sshd.common.keyprovider.KeyPairProvider;
import org.apache.sshd.server.SshServer;
import org.apache.sshd.server.auth.keyboard.UserAuthKeyboardInteractiveFactory;
import org.apache.sshd.server.auth.password.UserAuthPasswordFactory;
import org.apache.sshd.server.shell.ProcessShellFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** On MINA's server, since OpenSSH would need an account with a password. */
class PasswordTest extends WithSshd {
  @ParameterizedTest
  @ValueSource(strings = {"password", "keyboard-interactive", "password,keyboard-interactive"})
  void logsInAndSendsAWrongPasswordOnce(String methods) throws Exception {
    // MINA's choice of providers is made once in a process, so the product must make it first.
    assertWorks(sshd.login());
    List<String> received = new CopyOnWriteArrayList<>();
    try (SshServer server = SshServer.setUpDefaultServer()) {
      server.setHost("127.0.0.1");
      server.setKeyPairProvider(KeyPairProvider.wrap(dev.slipway.core.pki.Keys.generate()));
      server.setUserAuthFactories(
          Stream.<org.apache.sshd.server.auth.UserAuthFactory>of(
                  UserAuthPasswordFactory.INSTANCE, UserAuthKeyboardInteractiveFactory.INSTANCE)
              .filter(method -> methods.contains(method.getName()))
              .toList());
      server.setPasswordAuthenticator(
          (_, password, _) -> received.add(password) && password.equals("sésame"));
      server.setCommandFactory(
          (channel, command) ->
              new ProcessShellFactory(
                      command,
                      "/usr/bin/env",
                      "PATH=" + sshd.folder + "/bin:/usr/bin:/bin",
                      "sh",
                      "-c",
                      command)
                  .createShell(channel));
      server.start();

      assertWorks(Logins.at(server.getPort()).password("sésame"));
      assertThat(
              refusal(Logins.at(server.getPort()).password("hunter2"), "ssh-login-refused")
                  .message())
          .contains("the password was refused")
          .doesNotContain("hunter2");
      assertThat(received).containsExactly("sésame", "hunter2");
    }
  }
}
