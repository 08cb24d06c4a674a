package dev.slipway.cli.fleet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.cli.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InitCommandTest {
  @TempDir Path home;

  private Run run(String line) {
    return Run.of(Map.of("HOME", home.toString()), line.split(" "));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      init --etcd-members 2                                    | 1 or 3
      init --replicas 0                                        | from 1 to 9
      init --expose ingress                                    | load-balancer, node-port or tunnel
      init --address http://hub.invalid                        | not an address
      init --address hub.invalid/path                          | not an address
      init --address localhost:5443                            | loopback
      init --image https://registry.invalid/slipway            | not a name
      init --namespace My_Hub                                  | small letters
      init --storage-size 10                                   | 20Gi
      init --storage-path ../up                                | whole path
      init --storage-class a --storage-path /srv               | not both
      init --etcd-endpoint etcd.invalid:2379 --etcd-members 3  | external etcd
      init --etcd-ca ca.pem                                    | together
      init --kubernetes-version latest                         | 1.34.3
      restore file --replicas 3                                | name its host
      """)
  void wrongUsageIsSaidBeforeAnyServerIsAsked(String line, String words) {
    Run run = run("fleet " + line);

    assertThat(run.exitCode()).isEqualTo(2);
    assertThat(run.err()).contains(words);
  }

  @Test
  void aFileThatIsNoBackupOrNoCertificateIsNamed() throws IOException {
    Path file = Files.writeString(home.resolve("notes"), "not what it should be");

    assertThat(run("fleet restore -o json " + file).codes()).containsExactly("backup-damaged");
    assertThat(run("fleet restore -o json " + file + ".absent").codes())
        .containsExactly("file-unusable");
    assertThat(
            run("fleet init -o json --etcd-ca %1$s --etcd-cert %1$s --etcd-key %1$s"
                    .formatted(file))
                .codes())
        .containsExactly("etcd-credentials-unusable");
  }
}
