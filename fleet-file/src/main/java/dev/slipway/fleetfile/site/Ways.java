package dev.slipway.fleetfile.site;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.text.Sha256;
import dev.slipway.fleetfile.spec.Source;
import dev.slipway.kube.client.Endpoint;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.client.Network;
import dev.slipway.kube.config.Kubeconfig;
import dev.slipway.localfleet.LocalFleet;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * Leads to each cluster of a Fleet as its administrator.
 *
 * @param built of a cluster of the folder; empty while it is not built
 */
public record Ways(Map<String, String> environment, Function<Source, Optional<Endpoint>> built) {
  /**
   * Empty while the cluster is yet to be made. Throws a {@link Failure} for a kubeconfig that
   * cannot be used.
   */
  public Optional<Endpoint> endpoint(Source source) {
    return switch (source) {
      case Source.InFolder _ -> built.apply(source);
      case Source.Existing(Optional<Path> file, String context, _) -> {
        Kubeconfig config =
            file.map(Kubeconfig::read).orElseGet(() -> Kubeconfig.fromEnvironment(environment));
        yield Optional.of(context.isEmpty() ? config.endpoint() : config.endpoint(context));
      }
      case Source.Simulated(String name, _) -> {
        LocalFleet local = new LocalFleet(environment);
        yield local.members().stream()
            .filter(it -> it.name().equals(name))
            .findFirst()
            .map(_ -> Kubeconfig.read(local.kubeconfig(name)).endpoint());
      }
    };
  }

  /**
   * By its CA, since a context or a name may lead to another cluster tomorrow. Empty if the
   * kubeconfig cannot be used.
   */
  public Optional<String> identity(Source.Existing server) {
    try {
      return endpoint(server)
          .map(
              it ->
                  it.authorityPem().isBlank()
                      ? "the cluster at " + it.url()
                      : "the cluster whose CA has the digest "
                          + Sha256.of(it.authorityPem().strip()).substring(0, 8));
    } catch (Failure _) {
      return Optional.empty();
    }
  }

  /** A client for the caller to close. */
  public KubeClient connect(Source source, String name) {
    return new KubeClient(
        endpoint(source)
            .orElseThrow(
                () ->
                    new Failure(
                        Finding.error(
                            "cluster-not-built",
                            name,
                            "The cluster is not built yet.",
                            "Mend what stopped its build, and run the same command again."))),
        Network.of(environment));
  }

  /** Leaves out the environment, which may hold secrets. */
  @Override
  public String toString() {
    return "Ways";
  }
}
