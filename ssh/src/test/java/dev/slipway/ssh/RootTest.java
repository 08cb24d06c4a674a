package dev.slipway.ssh;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Becoming root. The stand-in for sudo takes sudo's options and prints its messages. */
class RootTest extends WithSshd {
  private static final String PASSWORD = "pa ss'$(word)\\";

  private static final String ASKS =
      """
      [ "$1" = -S ] || { echo 'sudo: a password is required' >&2; exit 1; }
      echo 'sudo: unable to resolve host node1' >&2
      while printf %s "$3" >&2; IFS= read -r given || exit 1; [ "$given" != "$(cat "$HOME/password")" ]; do
        echo wrong >>"$HOME/attempts"; echo 'Sorry, try again.' >&2
      done
      """;

  @BeforeEach
  void logInAsAnOrdinaryUser() throws IOException {
    sshd.program("id", "echo ${ELEVATED_TO:-1000}");
    Files.writeString(sshd.folder.resolve("password"), PASSWORD);
  }

  private void sudo(String behaviour) throws IOException {
    sshd.program(
        "sudo",
        behaviour + "\nwhile [ \"$1\" != -- ]; do shift; done; shift; ELEVATED_TO=0 exec \"$@\"");
  }

  @Test
  void givesSudoThePasswordThatItAsksFor() throws Exception {
    sudo(ASKS);

    assertWorks(sshd.login().password(PASSWORD));
  }

  @Test
  void keepsThePasswordWhenSudoDoesNotAsk() throws Exception {
    sudo(
        "echo \"$*\" >\"$HOME/seen\"; tee -a \"$HOME/seen\" | { shift 5; ELEVATED_TO=0 \"$@\"; }; exit");
    Files.writeString(sshd.folder.resolve(".bashrc"), "set -x");

    assertWorks(sshd.login().password(PASSWORD));
    await()
        .atMost(Sshd.PATIENCE)
        .untilAsserted(
            () ->
                assertThat(sshd.folder.resolve("seen"))
                    .content()
                    .contains("echo in")
                    .doesNotContain(PASSWORD));
  }

  @Test
  void triesAWrongPasswordOnceAndNoneWhenItHasNone() throws Exception {
    sudo(ASKS);

    refusal(sshd.login(), "sudo-password-needed");
    assertThat(refusal(sshd.login().password("hunter2"), "sudo-password-wrong").toString())
        .doesNotContain("hunter2");
    assertThat(sshd.folder.resolve("attempts")).hasContent("wrong");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "sudo: sorry, you must have a tty to run sudo | sudo-needs-tty",
        "ops is not in the sudoers file. | sudo-refused"
      })
  void explainsARefusal(String message, String code) throws Exception {
    sudo("echo '" + message + "' >&2; exit 1");

    assertThat(refusal(sshd.login(), code).evidence()).contains(message);
    refusal(sshd.login().local(), code);
  }

  @Test
  void namesAMissingProgram() throws Exception {
    sshd.configure("ForceCommand PATH=$HOME/bin /bin/sh -c \"$SSH_ORIGINAL_COMMAND\"");
    refusal(sshd.login(), "bash-missing");

    sshd.program("bash", "exit 1");
    refusal(sshd.login(), "sudo-missing");
  }

  @Test
  void ignoresBannersAndAnotherLoginShell() throws Exception {
    sudo("");
    Files.writeString(folder.resolve("banner"), "Authorized use only\n");
    sshd.configure(
        "Banner " + folder.resolve("banner"),
        "ForceCommand printf Welcome; printf Beware >&2; exec /bin/sh -c \"$SSH_ORIGINAL_COMMAND\"");

    assertWorks(sshd.login());
  }

  @Test
  void explainsAnAccountThatRunsNoCommands() throws Exception {
    sshd.configure("ForceCommand echo This account is currently not available.");

    assertThat(refusal(sshd.login(), "shell-unusable").evidence())
        .contains("This account is currently not available.");
  }
}
