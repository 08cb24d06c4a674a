package dev.slipway.local;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.pki.CertificateAuthority;
import dev.slipway.core.pki.Identity;
import dev.slipway.core.pki.Subject;
import dev.slipway.local.Pki.Authority;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ControlPlaneTest {
  @TempDir Path folder;

  private ControlPlane prepared(int apiserverPort) throws IOException {
    ControlPlane plane =
        new ControlPlane("hub", Role.HUB, folder.resolve("hub"), new Ports(1, apiserverPort));
    plane.prepare();
    return plane;
  }

  @Test
  void keepsItsKeysAndFollowsItsPort() throws IOException {
    ControlPlane first = prepared(2);
    String authority = first.authorityPem();
    Identity admin = first.admin();

    ControlPlane moved = prepared(3);

    assertThat(moved.authorityPem()).isEqualTo(authority);
    assertThat(moved.admin()).isEqualTo(admin);
    assertThat(moved.kubeconfig()).content().contains("server: https://127.0.0.1:3\n");
  }

  @Test
  void reissuesALeafThatIsNearItsEndOrDamaged() throws IOException {
    Pki pki = prepared(2).pki();
    CertificateAuthority authority = pki.authority(Authority.CLUSTER);
    Identity ending = authority.issue(Subject.client("admin"), Duration.ofDays(1));

    for (String stored : List.of(ending.certificatePem() + ending.keyPem(), "damaged")) {
      Files.writeString(pki.leafFile("admin"), stored);

      assertThat(
              authority.vouchesFor(prepared(2).admin(), Instant.now().plus(Duration.ofDays(300))))
          .isTrue();
    }
  }

  @Test
  void neverReplacesALostCa() throws IOException {
    Path key = prepared(2).pki().keyFile(Authority.CLUSTER);
    Files.delete(key);

    assertThatThrownBy(() -> prepared(2))
        .isInstanceOf(Failure.class)
        .hasMessageContaining("never replaced");
    assertThat(key).doesNotExist();
  }

  @Test
  void onlyTheOwnerCanReadItsFiles() throws IOException {
    try (Stream<Path> tree = Files.walk(prepared(2).folder())) {
      for (Path path : tree.toList()) {
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(path)))
            .as(path.toString())
            .endsWith("------");
      }
    }
  }

  @Test
  void namesTheProgramsThatAFolderLacks() {
    assertThatThrownBy(() -> Binaries.named(Map.of(Binaries.VARIABLE, folder.toString())))
        .isInstanceOf(Failure.class)
        .hasMessageContaining("etcd, kube-apiserver");
  }
}
