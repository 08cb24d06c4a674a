package dev.slipway.testing;

import dev.slipway.core.pki.CertificateAuthority;
import dev.slipway.core.pki.Identity;
import dev.slipway.local.Binaries;
import dev.slipway.local.ControlPlane;
import dev.slipway.local.Pki.Authority;
import dev.slipway.local.Ports;
import dev.slipway.local.Role;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** A control plane that lives as long as the test JVM. Every method waits until it is ready. */
public final class Server {
  private final Role role;
  private final CompletableFuture<ControlPlane> plane;

  Server(String name, Role role) {
    this.role = role;
    this.plane =
        CompletableFuture.supplyAsync(
            () -> new Startup(name, role, Ports::free).run(), Thread::startVirtualThread);
  }

  Role role() {
    return role;
  }

  /** For a test that goes behind the API server, to its etcd or its keys. */
  public ControlPlane plane() {
    return plane.join();
  }

  public String url() {
    return plane.join().url();
  }

  public String authorityPem() {
    return plane.join().authorityPem();
  }

  public Identity admin() {
    return plane.join().admin();
  }

  public Path kubeconfig() {
    return plane.join().kubeconfig();
  }

  /** Signs the server's certificate and its users'. */
  public CertificateAuthority authority() {
    return plane.join().pki().authority(Authority.CLUSTER);
  }

  /** Signs the certificate with which the server calls an aggregated API. */
  public CertificateAuthority frontProxyAuthority() {
    return plane.join().pki().authority(Authority.FRONT_PROXY);
  }

  /**
   * Runs kubectl as the administrator and returns its standard output.
   *
   * @throws IllegalStateException with its error output, if it fails
   */
  public String kubectl(String... args) {
    List<String> command = new ArrayList<>();
    command.add(new Binaries(Servers.binaries()).kubectl().toString());
    command.addAll(List.of(args));
    ProcessBuilder kubectl = new ProcessBuilder(command);
    kubectl.environment().put("KUBECONFIG", kubeconfig().toString());
    kubectl.environment().put("KUBECACHEDIR", plane.join().folder().resolve("cache").toString());
    return Exited.run(kubectl, "").successfully();
  }
}
