package dev.slipway.cli.fleet;

import dev.slipway.hosting.reach.Access;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/** The way to a hub's host, for those who name it in a file. */
public final class HostAccess {
  private HostAccess() {}

  /**
   * As the options {@code --kubeconfig}, {@code --context} and {@code --namespace} would. The
   * caller closes the host's client.
   */
  public static Access to(
      Optional<Path> kubeconfig,
      String context,
      String namespace,
      Map<String, String> environment) {
    HostOptions options = new HostOptions();
    options.kubeconfig = kubeconfig.orElse(null);
    options.context = context;
    options.namespace = namespace;
    return options.connect(environment);
  }
}
