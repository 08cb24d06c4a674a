package dev.slipway.hosting.etcd;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.slipway.core.pki.CertificateAuthority;
import dev.slipway.core.pki.Identity;
import dev.slipway.core.pki.Subject;
import dev.slipway.core.state.Folders;
import dev.slipway.hosting.keys.HubKeys;
import dev.slipway.local.Loopback;
import dev.slipway.local.Pki;
import dev.slipway.testing.Servers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import okio.ByteString;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** With three real members on loopback. */
@Tag("long")
class RejoinTest {
  private static final Duration PATIENCE = Duration.ofMinutes(3);
  private static final CertificateAuthority AUTHORITY =
      HubKeys.create().authority(Pki.Authority.ETCD);
  private static final List<Snapshot.Entry> DATA =
      List.of(new Snapshot.Entry("secrets/default/kept", ByteString.encodeUtf8("value")));

  private final List<String> peers = urls("http");
  private final List<String> clients = urls("https");
  private final List<Etcd> members =
      clients.stream()
          .map(
              url ->
                  new Etcd(
                      url,
                      AUTHORITY.certificatePem(),
                      AUTHORITY.issue(Subject.client("hub"), Duration.ofDays(1)),
                      "/hub"))
          .toList();
  private final Map<Integer, Process> running = new HashMap<>();

  @TempDir Path folder;

  @AfterEach
  void stopAll() {
    List.copyOf(running.keySet()).forEach(this::stop);
    members.forEach(Etcd::close);
  }

  @Test
  void aMemberWithoutDataGetsItBackWhileTheOthersHaveAQuorum() throws IOException {
    Identity server =
        AUTHORITY.issue(Subject.server("etcd", List.of(Loopback.ADDRESS)), Duration.ofDays(1));
    Files.writeString(folder.resolve("server.pem"), server.certificatePem() + server.keyPem());
    for (int member = 0; member < 3; member++) {
      start(member, "new");
    }
    eventually(() -> members.getFirst().replace(DATA));
    Rejoin rejoin = new Rejoin(folder.resolve("0"), peers.getFirst(), members);
    stop(0);
    assertThat(rejoin.prepare(PATIENCE)).isFalse();

    Folders.remove(folder.resolve("0"));
    assertThat(rejoin.prepare(PATIENCE)).isTrue();
    // As after a kill before etcd had started.
    assertThat(rejoin.prepare(PATIENCE)).isTrue();
    start(0, "existing");
    eventually(() -> assertThat(members.getFirst().read().entries()).isEqualTo(DATA));
    assertThat(members.getFirst().members()).hasSize(3).allMatch(Etcd.Member::hasStarted);

    stopAll();
    Folders.remove(folder.resolve("0"));
    assertThatThrownBy(() -> rejoin.prepare(Duration.ZERO))
        .hasMessageContaining("has lost its data");
  }

  private static void eventually(ThrowingRunnable assertion) {
    await().atMost(PATIENCE).ignoreExceptions().untilAsserted(assertion);
  }

  private static List<String> urls(String scheme) {
    return Stream.generate(() -> scheme + "://" + Loopback.ADDRESS + ":" + Loopback.freePort())
        .limit(3)
        .toList();
  }

  private void start(int member, String state) throws IOException {
    running.put(
        member,
        new ProcessBuilder(
                Servers.binaries().resolve("etcd").toString(),
                "--name=" + member,
                "--data-dir=" + member,
                "--cert-file=server.pem",
                "--key-file=server.pem",
                "--listen-client-urls=" + clients.get(member),
                "--advertise-client-urls=" + clients.get(member),
                "--listen-peer-urls=" + peers.get(member),
                "--initial-advertise-peer-urls=" + peers.get(member),
                "--initial-cluster=0=%s,1=%s,2=%s".formatted(peers.toArray()),
                "--initial-cluster-state=" + state)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(folder.resolve(member + ".log").toFile())
            .start());
  }

  private void stop(int member) {
    running.remove(member).destroyForcibly().onExit().join();
  }
}
