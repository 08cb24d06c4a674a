package dev.slipway.aws.boot;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.cluster.recipe.Sh;
import dev.slipway.core.text.Sha256;
import dev.slipway.testing.Exited;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The decisions that a boot takes, in real bash, with the store and etcd played by functions. */
class BootShellTest {
  private static final String STAGE =
      """
      disk=$PWD data=$PWD/data notes=$PWD
      metadata() { fail 'there is no metadata service'; }
      wait_for() { printf 'stops: %s\\n' "${@:2}"; exit 0; }
      store_list() { cat "list-${1%/}"; }
      store_get() { cat "${1##*/}"; }
      start_as() { echo "as $*"; }
      restore() { echo restores; }
      keep_interface() { :; }
      mkfs.ext4() { echo formats; }
      """;

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(ints = {40, 60, 61, 200})
  void signsAsAwsPrescribes(int length) throws GeneralSecurityException {
    String secret = "a/+Z0".repeat(40).substring(0, length);
    String scope = "20240102/eu-west-1/s3/aws4_request";
    byte[] key = ("AWS4" + secret).getBytes(UTF_8);
    for (String part : scope.split("/")) {
      key = hmac(key, part);
    }
    String expected =
        HexFormat.of()
            .formatHex(
                hmac(
                    key,
                    "AWS4-HMAC-SHA256\n20240102T030405Z\n"
                        + scope
                        + "\n"
                        + Sha256.of("GET\n/%2F")));
    assertThat(
            bash("signature " + Sh.words(List.of(secret, "20240102T030405Z", scope, "GET\n/%2F"))))
        .isEqualTo(expected);
  }

  @Test
  void escapesAllButWhatAwsSpares() {
    assertThat(bash("escape 'a-Z_0.~/ =+@é'; escape ' a/b' /"))
        .isEqualTo("a-Z_0.~%2F%20%3D%2B%40%C3%A9%20a/b");
  }

  @Test
  void listsEveryPage() {
    String script =
        """
        aws_call() {
          local name=1 more=true
          [[ $5 != *start-after=s%2F1 ]] || name=2 more=false
          echo "<IsTruncated>$more</IsTruncated><Contents><Key>s/$name</Key>
        <LastModified>T$name</LastModified></Contents>"
        }
        BUCKET_REGION=r
        """;
    assertThat(
            bash(
                Scripts.named("instance.sh").replace(". /etc/slipway/instance.sh", ""),
                script,
                "store_list s/"))
        .isEqualTo("1 T1\n2 T2");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      blank      |            |   | none  | as new
      blank      | first      |   | none  | No new cluster is started.
      blank      | first      |   | none  | aws s3 cp s3://b/snapshots/2.db.gz s3://b/etcd/restore
      blank      | first      |   | alive | as existing etcd-b=https://192.0.2.2:2380,etcd-a=https://192.0.2.1:2380
      first      | first      |   | none  | Resuming
      first      |            |   | none  | Resuming
      blank      | first      | 7 | none  | restores
      first      | first      | 7 | alive | restores
      restored-7 | first      | 7 | none  | Resuming
          first      | first      | 1999 | none | Resuming
          blank      | first      | 1999 | none | restores
      first      | restored-7 |   | alive | member remove 1a
      first      | restored-7 |   | none  | No new cluster is started.
      """)
  void aMemberStartsAsItsVolumeAndTheStoreSay(
      String volume, String founded, String request, String peer, String outcome)
      throws IOException {
    write(
        "list-etcd",
        (founded == null ? "" : "founded 1\n")
            + (request == null ? "" : "restore " + request + "\n"));
    write("list-snapshots", "1.db.gz 1\n2.db.gz 2\n");
    write("founded", "version 1\ngeneration " + founded + "\n");
    if (!volume.equals("blank")) {
      write("data/member/wal/0.wal", "precious");
      write("generation", volume);
    }
    String etcd =
        """
        has_quorum() { [[ %s == alive ]]; }
        etcd_at() {
          [[ $3 == list ]] || { echo "${*:2}"; return; }
          echo '2b, started, etcd-b, https://192.0.2.2:2380, https://192.0.2.2:2379, false'
          echo '1a, started, etcd-a, https://192.0.2.1:2380, https://192.0.2.1:2379, false'
        }
        """
            .formatted(peer);
    String said = bash(etcd, "choose_start");
    assertThat(said).contains(outcome);
    assertThat(said.contains("as new")).isEqualTo(outcome.equals("as new"));
    assertThat(bash("cat data*/member/wal/0.wal 2>/dev/null || true"))
        .isEqualTo(volume.equals("blank") ? "" : "precious");
  }

  @Test
  void aStoreThatDoesNotAnswerFoundsNothing() {
    Exited run = run("store_list() { return 1; }", "choose_start");
    assertThat(run.code()).isNotZero();
    assertThat(run.out()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      return 2       | vol-2 | formats
      return 2       | vol-1 | stops: vol-1 has held etcd's data
      echo TYPE=ext4 | vol-2 | kept
      echo TYPE=xfs  | vol-2 | stops: vol-1 holds something other
      echo PTTYPE=gpt | vol-2 | stops: vol-1 holds something other
      """)
  void onlyAVolumeThatNeverHeldAnythingIsFormatted(String blkid, String known, String outcome)
      throws IOException {
    write("list-etcd", "founded 1\n" + known + " 1\n");
    write("device", "noise");
    assertThat(bash("blkid() { " + blkid + "; }", "format_if_new vol-1 device", "echo kept"))
        .startsWith(outcome);
  }

  @Test
  void aDeviceThatCannotBeReadIsNotTakenForBlank() {
    Exited run = run("blkid() { return 2; }", "format_if_new vol-1 absent");
    assertThat(run.err()).contains("Could not read vol-1");
    assertThat(run.out()).isEmpty();
  }

  @Test
  void findsAnNvmeDeviceByItsSerialNumber() throws IOException {
    write("sys/block/nvme0n1/device/serial", "vol0aaa   \n");
    write("sys/block/nvme2n1/device/serial", "vol0bbb   \n");
    assertThat(bash("device_of vol-0bbb \"$PWD\"; device_of vol-0ccc \"$PWD\" || echo none"))
        .isEqualTo("/dev/nvme2n1\nnone");
    write("dev/xvdu", "");
    assertThat(bash("device_of vol-0ccc \"$PWD\"")).isEqualTo("/dev/xvdu");
  }

  @Test
  void snapshotsThinOutWithAge() throws IOException {
    Instant now = Instant.parse("2024-03-01T00:00:00Z");
    DateTimeFormatter format =
        DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HHmmss'Z.db.gz'").withZone(ZoneOffset.UTC);
    List<String> names =
        IntStream.rangeClosed(-12 * 96, 0)
            .mapToObj(i -> format.format(now.plusSeconds(900L * i)))
            .collect(Collectors.toCollection(ArrayList::new));
    write("names", "0-users-own.db\n" + String.join("\n", names) + "\n");
    List<String> expired =
        bash("RETENTION_DAYS=10; expired " + now.getEpochSecond() + " <names").lines().toList();
    names.removeAll(expired);
    assertThat(expired).doesNotContain("0-users-own.db");
    assertThat(names)
        .hasSize(3 + 6 * 24 + 97)
        .startsWith("2024-02-20T000000Z.db.gz", "2024-02-21T000000Z.db.gz");
  }

  private String bash(String... lines) {
    return run(lines).successfully().strip();
  }

  private Exited run(String... lines) {
    String script =
        Sh.lines(
            "MEMBER_NAME=etcd-a MEMBER_IP=192.0.2.1 peers=(192.0.2.2) BUCKET=b ETCD_STORE=etcd/ SNAPSHOTS=snapshots/",
            Sh.library(),
            Scripts.named("aws.sh", "instance.sh", "attach.sh", "etcd.sh", "snapshots.sh")
                .replace(". /etc/slipway/instance.sh", ""),
            STAGE,
            Sh.lines(lines));
    return Exited.run(
        new ProcessBuilder("bash", "-euo", "pipefail", "-c", script).directory(folder.toFile()),
        "");
  }

  private void write(String name, String text) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    Files.writeString(folder.resolve(name), text);
  }

  private static byte[] hmac(byte[] key, String text) throws GeneralSecurityException {
    Mac mac = Mac.getInstance("HmacSHA256");
    mac.init(new SecretKeySpec(key, "HmacSHA256"));
    return mac.doFinal(text.getBytes(UTF_8));
  }
}
