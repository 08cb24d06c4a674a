package dev.slipway.kube.config;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.text.Reasons;
import dev.slipway.kube.client.Credentials;
import dev.slipway.kube.client.Endpoint;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/** The API server as a pod reaches it, with its service account. */
public final class InCluster {
  private static final Path ACCOUNT = Path.of("/var/run/secrets/kubernetes.io/serviceaccount");

  private InCluster() {}

  /** Empty outside a pod. */
  public static Optional<Endpoint> endpoint(Map<String, String> environment) {
    return endpoint(environment, ACCOUNT);
  }

  static Optional<Endpoint> endpoint(Map<String, String> environment, Path account) {
    String host = environment.getOrDefault("KUBERNETES_SERVICE_HOST", "");
    String port = environment.getOrDefault("KUBERNETES_SERVICE_PORT", "");
    if (host.isEmpty() || port.isEmpty()) {
      return Optional.empty();
    }
    // Read at every call, since the kubelet rotates it, and once now to fail early.
    Credentials rotating = () -> new Credentials.Proof(read(account.resolve("token")), null);
    rotating.current();
    String url = "https://" + (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
    return Optional.of(Endpoint.of(url, read(account.resolve("ca.crt")) + "\n", rotating));
  }

  private static String read(Path file) {
    try {
      return Files.readString(file).strip();
    } catch (IOException e) {
      throw new Failure(
          Finding.error(
              "no-service-account",
              file.toString(),
              "The pod's credentials cannot be read: " + Reasons.of(e) + ".",
              "Let the pod mount its service account's token, or name a kubeconfig with --kubeconfig."),
          e);
    }
  }
}
