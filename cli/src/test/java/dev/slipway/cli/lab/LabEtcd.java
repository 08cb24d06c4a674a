package dev.slipway.cli.lab;

import dev.slipway.core.pki.CertificateAuthority;
import dev.slipway.core.pki.Identity;
import dev.slipway.core.pki.Subject;
import dev.slipway.hosting.keys.HubKeys;
import dev.slipway.local.Pki;
import dev.slipway.testing.Servers;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;

/** An etcd on the user's side of the lab, with a CA of its own. */
final class LabEtcd implements AutoCloseable {
  private static final String URL = "https://10.77.0.1:2379";

  private final Lab lab;
  private final Process process;

  LabEtcd(Lab lab) throws IOException {
    this.lab = lab;
    CertificateAuthority authority = HubKeys.create().authority(Pki.Authority.ETCD);
    Files.writeString(lab.file("etcd-ca.pem"), authority.certificatePem());
    write(
        "etcd-server.pem",
        authority.issue(Subject.server("etcd", List.of("10.77.0.1")), Duration.ofDays(1)));
    write("etcd-client.pem", authority.issue(Subject.client("hub"), Duration.ofDays(1)));
    process =
        lab.program(
                "lab",
                "run",
                Servers.binaries().resolve("etcd"),
                "--listen-client-urls=" + URL,
                "--advertise-client-urls=" + URL,
                "--client-cert-auth",
                "--trusted-ca-file=etcd-ca.pem",
                "--cert-file=etcd-server.pem",
                "--key-file=etcd-server.pem")
            .redirectErrorStream(true)
            .redirectOutput(lab.file("etcd.log").toFile())
            .start();
  }

  /** For {@code fleet init} and {@code fleet restore}. */
  String options() {
    return "--etcd-endpoint "
        + URL
        + " --etcd-prefix /shared --etcd-ca etcd-ca.pem --etcd-cert etcd-client.pem --etcd-key etcd-client.pem";
  }

  private void write(String name, Identity identity) throws IOException {
    Files.writeString(lab.file(name), identity.certificatePem() + identity.keyPem());
  }

  @Override
  public void close() {
    process.descendants().forEach(ProcessHandle::destroyForcibly);
    process.destroyForcibly().onExit().join();
  }
}
