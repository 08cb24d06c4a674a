package dev.slipway.ssh;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class KeysTest extends WithSshd {
  private static final String PASSPHRASE = "open sesame";
  private Process agent;

  @AfterEach
  void stopAgent() {
    if (agent != null) {
      agent.destroyForcibly().onExit().join();
    }
  }

  private void addToAgent(Path... keys) throws IOException {
    Path socket = folder.resolve("agent");
    agent = new ProcessBuilder("ssh-agent", "-D", "-a", socket.toString()).start();
    assertThat(agent.inputReader().readLine()).contains("SSH_AUTH_SOCK");
    for (Path key : keys) {
      Sshd.exec(Map.of("SSH_AUTH_SOCK", socket.toString()), "ssh-add", key.toString());
    }
  }

  @ParameterizedTest
  @CsvSource({
    "ed25519, 256, RFC4716",
    "rsa, 2048, RFC4716",
    "rsa, 2048, PEM",
    "rsa, 2048, PKCS8",
    "ecdsa, 256, RFC4716",
    "ecdsa, 384, PEM",
    "ecdsa, 521, PKCS8"
  })
  void readsEachTypeAndFormatWithAndWithoutAPassphrase(String type, String bits, String format)
      throws Exception {
    Path key = sshd.authorize(sshd.keygen("own", "-t", type, "-b", bits, "-m", format, "-N", ""));
    assertWorks(sshd.login().keyFile("").key(Files.readString(key).replace("\n", "\r\n")));

    Sshd.exec(
        Map.of(),
        "ssh-keygen",
        "-p",
        "-a",
        "1",
        "-m",
        format,
        "-N",
        PASSPHRASE,
        "-f",
        key.toString());
    assertWorks(sshd.login().keyFile(key).passphrase(PASSPHRASE));
    assertThat(refusal(sshd.login().keyFile(key), "ssh-login-refused").message())
        .contains(key + " cannot be used: it needs a passphrase");
    assertThat(
            refusal(sshd.login().keyFile(key).passphrase("hunter2"), "ssh-login-refused").message())
        .contains("its passphrase is wrong")
        .doesNotContain("hunter2");
  }

  @Test
  void readsAnEd25519KeyInPem() throws Exception {
    var pair = java.security.KeyPairGenerator.getInstance("Ed25519").generateKeyPair();
    assertWorks(sshd.login());
    Files.writeString(
        sshd.folder.resolve("authorized_keys"),
        "ssh-ed25519 " + HostKey.of(pair.getPublic()).data());

    assertWorks(sshd.login().keyFile("").key(dev.slipway.core.pki.Keys.privatePem(pair)));
  }

  @Test
  void offersTheCertificateBesideAKey() throws Exception {
    Path authority = sshd.keygen("ca", "-t", "ed25519", "-N", "");
    Path key = sshd.keygen("own", "-t", "ed25519", "-N", "");
    Sshd.exec(
        Map.of(),
        "ssh-keygen",
        "-s",
        authority.toString(),
        "-I",
        "test",
        "-n",
        Sshd.USER,
        key + ".pub");
    sshd.configure("TrustedUserCAKeys " + authority + ".pub");

    assertWorks(sshd.login().keyFile(key));
  }

  @Test
  void findsTheUsersOwnKey() throws Exception {
    Files.copy(sshd.folder.resolve("key"), home.resolve(".ssh/id_rsa"));

    assertWorks(sshd.login().keyFile(""));
    assertWorks(sshd.login().keyFile("~/.ssh/id_rsa"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"ed25519", "ecdsa", "rsa"})
  void signsThroughTheAgent(String type) throws Exception {
    addToAgent(
        sshd.keygen("other", "-t", "ed25519", "-N", ""),
        sshd.authorize(sshd.keygen("own", "-t", type, "-N", "")));

    assertWorks(sshd.login().keyFile(""));
  }

  @Test
  void identitiesOnlyTakesFromTheAgentJustTheKeyThatIsNamed() throws Exception {
    Path key = sshd.folder.resolve("key");
    Path other = sshd.keygen("other", "-t", "ed25519", "-N", "");
    addToAgent(other, key);
    Sshd.exec(Map.of(), "ssh-keygen", "-p", "-a", "1", "-N", PASSPHRASE, "-f", key.toString());

    Files.writeString(
        home.resolve(".ssh/config"), "IdentitiesOnly yes\nIdentityFile " + other + ".pub");
    refusal(sshd.login().keyFile(""), "ssh-login-refused");
    Files.writeString(home.resolve(".ssh/config"), "IdentitiesOnly yes\nIdentityFile " + key);
    assertWorks(sshd.login().keyFile(""));
  }

  @Test
  void saysAllThatWasTried() throws Exception {
    Path stranger = sshd.keygen("stranger", "-t", "ed25519", "-N", "");
    Files.writeString(home.resolve(".ssh/config"), "IdentityFile ~/absent");

    assertThat(
            refusal(sshd.login().key("s3cret rubbish").keyFile(stranger), "ssh-login-refused")
                .message())
        .contains(
            "the inline key cannot be used",
            stranger + " was refused",
            "absent cannot be read: it does not exist",
            "the agent at")
        .doesNotContain("s3cret");
    assertThat(refusal(sshd.login().keyFile("").password("hunter2"), "ssh-login-refused").message())
        .contains("the server did not ask for the password");
  }

  @Test
  void explainsAServerThatRunsOutOfPatience() throws Exception {
    sshd.configure("MaxAuthTries 1");

    assertThat(
            refusal(
                    sshd.login().keyFile(sshd.keygen("stranger", "-t", "ed25519", "-N", "")),
                    "ssh-login-refused")
                .message())
        .contains("too many authentication failures");
  }
}
