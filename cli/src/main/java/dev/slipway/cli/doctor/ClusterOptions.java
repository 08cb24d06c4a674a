package dev.slipway.cli.doctor;

import dev.slipway.core.finding.Failure;
import dev.slipway.kube.client.Endpoint;
import dev.slipway.kube.config.Kubeconfig;
import dev.slipway.localfleet.LocalFleet;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that choose the cluster to examine, as a mixin. */
final class ClusterOptions {
  /**
   * A context of a kubeconfig.
   *
   * @param namespace the context's own, for a user who may not look beyond it
   */
  record Choice(Endpoint endpoint, String namespace) {}

  @Option(
      names = "--kubeconfig",
      paramLabel = "FILE",
      description = "Default: $KUBECONFIG or ~/.kube/config, else the local hub.")
  @Nullable Path kubeconfig;

  @Option(names = "--context", paramLabel = "NAME", description = "Default: the current one.")
  String context = "";

  /** Whether the user named a cluster. */
  boolean given() {
    return kubeconfig != null || !context.isEmpty();
  }

  Choice choose(Map<String, String> environment) {
    Kubeconfig config = kubeconfig == null ? usual(environment) : Kubeconfig.read(kubeconfig);
    return context.isEmpty()
        ? new Choice(config.endpoint(), config.namespace(config.currentContext()))
        : new Choice(config.endpoint(context), config.namespace(context));
  }

  private static Kubeconfig usual(Map<String, String> environment) {
    try {
      return Kubeconfig.fromEnvironment(environment);
    } catch (Failure e) {
      // A $KUBECONFIG that names no file is a mistake, and no reason to examine another cluster.
      boolean none =
          e.findings().getFirst().code().equals("kubeconfig-missing")
              && environment.getOrDefault("KUBECONFIG", "").isEmpty();
      return LocalFleet.hubKubeconfig(environment)
          .filter(_ -> none)
          .map(Kubeconfig::read)
          .orElseThrow(() -> e);
    }
  }
}
