package dev.slipway.ssh;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.core.finding.Finding;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HostKeysTest extends WithSshd {
  private String fingerprint() throws IOException {
    return Sshd.exec(Map.of(), "ssh-keygen", "-lf", sshd.folder + "/host.pub").split(" ")[1];
  }

  private void reinstall(String type) throws IOException {
    sshd.keygen("host", "-t", type, "-N", "");
  }

  private Path listInKnownHosts(String marker) throws IOException {
    return Files.writeString(
        home.resolve(".ssh/known_hosts"),
        "# comment\nrubbish\n* ssh-rsa !\n%s[127.0.0.1]:%s %s"
            .formatted(marker, sshd.port(), Files.readString(sshd.folder.resolve("host.pub"))));
  }

  @ParameterizedTest
  @ValueSource(strings = {"ed25519", "ecdsa"})
  void refusesAChangedKeyUntilItIsForgotten(String newType) throws Exception {
    assertWorks(sshd.login());
    String old = fingerprint();
    reinstall(newType);

    Finding finding = refusal(sshd.login(), "host-key-changed");
    assertThat(finding.message()).contains(old, fingerprint());
    assertThat(finding.fix()).contains("slipway forget-host 127.0.0.1");

    assertThat(connector.forget("127.0.0")).isFalse();
    assertThat(connector.forget("127.0.0.1")).isTrue();
    assertWorks(sshd.login());
  }

  @Test
  void aHostMayGainAKeyOfABetterTypeAndRekey() throws Exception {
    reinstall("rsa");
    assertWorks(sshd.login());
    sshd.configure("HostKey " + sshd.keygen("added", "-t", "ed25519", "-N", ""), "RekeyLimit 100K");

    assertThat(run(open(sshd.login()), "head -c 1000000 /dev/zero").out().length())
        .isEqualTo(1_000_000);
  }

  @Test
  void knownHostsCountsHashedOrNot() throws Exception {
    Path file = listInKnownHosts("");
    reinstall("ed25519");
    assertThat(refusal(sshd.login(), "host-key-changed").fix()).contains("ssh-keygen -f " + file);

    Files.delete(file);
    assertWorks(sshd.login());
    reinstall("ed25519");
    Files.writeString(file, Files.readAllLines(listInKnownHosts("")).getLast() + "\n");
    Sshd.exec(Map.of(), "ssh-keygen", "-H", "-f", file.toString());
    assertThat(file).content().startsWith("|1|");
    assertWorks(sshd.login());
  }

  @Test
  void refusesARevokedKey() throws Exception {
    assertWorks(sshd.login());
    listInKnownHosts("@revoked ");

    refusal(sshd.login(), "host-key-revoked");
  }

  @Test
  void readsVersionOneOfTheStoredFormat() {
    state.write(
        "ssh/hosts/127.0.0.1/" + sshd.port() + ".json",
        """
        {"format": "ssh-host-key", "version": 1, "data": {"type": "ssh-ed25519",
         "data": "AAAAC3NzaC1lZDI1NTE5AAAAIJcYncs2H4pa0zOsu5g/7uer7OzbKS+qhFILQW3Wa1ui"}}
        """
            .getBytes(UTF_8));

    assertThat(refusal(sshd.login(), "host-key-changed").message())
        .contains("SHA256:oZoHLxVkYw4YCrAU/K2bWHYO64jqs/wY9WpcW+5kuJ4");
  }
}
