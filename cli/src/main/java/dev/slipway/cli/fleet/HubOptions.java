package dev.slipway.cli.fleet;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.fleet.api.FleetResources;
import dev.slipway.fleet.install.HostedHubs;
import dev.slipway.fleet.join.Side;
import dev.slipway.kube.client.ApiException;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.config.Kubeconfig;
import dev.slipway.localfleet.LocalFleet;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that choose a hub, as a mixin. */
final class HubOptions {
  private static final String FIX =
      "Start a hub with `slipway up`, or name one with --kubeconfig and --context.";

  @Option(
      names = "--kubeconfig",
      paramLabel = "FILE",
      description = "The hub's kubeconfig. Default: the local hub, else $KUBECONFIG.")
  @Nullable Path kubeconfig;

  @Option(
      names = {"--context", "--karmada-context"},
      paramLabel = "NAME",
      description =
          "The hub's context in --kubeconfig, else in $KUBECONFIG. Default: the current one.")
  String context = "";

  /** A client of the chosen hub, for the caller to close. Any other server is a {@link Failure}. */
  KubeClient connect(Map<String, String> environment) {
    Kubeconfig config = choose(environment);
    KubeClient client =
        new KubeClient(context.isEmpty() ? config.endpoint() : config.endpoint(context));
    try {
      requireHub(client);
      return client;
    } catch (ApiException e) {
      client.close();
      throw new Failure(Side.HUB.explain(client, e), e);
    } catch (RuntimeException e) {
      client.close();
      throw e;
    }
  }

  private Kubeconfig choose(Map<String, String> environment) {
    if (kubeconfig != null) {
      return Kubeconfig.read(kubeconfig);
    }
    // A context names something in the user's own kubeconfig.
    return LocalFleet.hubKubeconfig(environment)
        .filter(_ -> context.isEmpty())
        .map(Kubeconfig::read)
        .orElseGet(() -> usual(environment));
  }

  private static Kubeconfig usual(Map<String, String> environment) {
    try {
      return Kubeconfig.fromEnvironment(environment);
    } catch (Failure e) {
      Finding cause = e.findings().getFirst();
      if (!cause.code().equals("kubeconfig-missing")) {
        throw e;
      }
      throw new Failure(
          Finding.error("no-hub", "hub", "No hub was found. " + cause.message(), FIX), e);
    }
  }

  private static void requireHub(KubeClient client) {
    if (client.discovery().find(FleetResources.MEMBERS.kind()).isEmpty()) {
      throw new Failure(
          HostedHubs.mistakenFor(client)
              .orElse(
                  Finding.error(
                      "not-a-hub",
                      client.endpoint().url(),
                      "This server is a Kubernetes cluster, but not a Slipway hub.",
                      FIX)));
    }
  }
}
