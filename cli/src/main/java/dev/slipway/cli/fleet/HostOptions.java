package dev.slipway.cli.fleet;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.doctor.way.Way;
import dev.slipway.fleet.api.FleetResources;
import dev.slipway.fleet.install.HostedHubs;
import dev.slipway.hosting.host.Host;
import dev.slipway.hosting.reach.Access;
import dev.slipway.hosting.reach.Seat;
import dev.slipway.kube.client.ApiException;
import dev.slipway.kube.client.Endpoint;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.client.Network;
import dev.slipway.kube.config.InCluster;
import dev.slipway.kube.config.Kubeconfig;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that choose the cluster that hosts a hub, as a mixin. */
final class HostOptions {
  @Option(
      names = "--kubeconfig",
      paramLabel = "FILE",
      description = "The kubeconfig of the cluster that hosts the hub, not the hub's own.")
  @Nullable Path kubeconfig;

  @Option(
      names = "--context",
      paramLabel = "NAME",
      description = "The host's context. Default: the current one.")
  String context = "";

  @Option(
      names = {"-n", "--namespace"},
      paramLabel = "NAME",
      converter = Words.Namespace.class,
      description = "The hub's namespace on the host. Default: slipway-hub.")
  String namespace = "";

  boolean given() {
    return kubeconfig != null || !context.isEmpty() || !namespace.isEmpty();
  }

  /** The caller closes the host's client. A hub that is named in its place is a {@link Failure}. */
  Access connect(Map<String, String> environment) {
    Optional<Endpoint> inPod =
        kubeconfig == null && context.isEmpty() && !environment.containsKey("KUBECONFIG")
            ? InCluster.endpoint(environment)
            : Optional.empty();
    if (inPod.isPresent()) {
      return access(inPod.get(), new Seat(environment, program(), "", ""));
    }
    Kubeconfig config =
        kubeconfig == null ? Kubeconfig.fromEnvironment(environment) : Kubeconfig.read(kubeconfig);
    Endpoint endpoint = context.isEmpty() ? config.endpoint() : config.endpoint(context);
    return access(
        endpoint,
        new Seat(
            environment,
            program(),
            files(environment),
            context.isEmpty() ? config.currentContext() : context));
  }

  private Access access(Endpoint endpoint, Seat seat) {
    KubeClient client = new KubeClient(endpoint, Network.of(seat.environment()));
    try {
      if (client.discovery().find(FleetResources.MEMBERS.kind()).isPresent()) {
        throw new Failure(
            Finding.error(
                "hub-given-for-host",
                endpoint.url(),
                "This kubeconfig is a hub's own. This command needs that of the cluster in which the hub's pods run.",
                "Name that cluster with --kubeconfig. To back up or restore the local hub, leave --kubeconfig out."));
      }
      return new Access(
          seat, new Host(client, namespace.isEmpty() ? HostedHubs.USUAL_NAMESPACE : namespace));
    } catch (ApiException e) {
      client.close();
      throw Way.of(seat.environment())
          .explain(endpoint)
          .<RuntimeException>map(obstacle -> new Failure(obstacle, e))
          .orElse(e);
    } catch (Failure e) {
      client.close();
      throw e;
    }
  }

  /** With whole paths, since the hub's kubeconfig may be used from any folder. */
  private String files(Map<String, String> environment) {
    String listed =
        kubeconfig == null ? environment.getOrDefault("KUBECONFIG", "") : kubeconfig.toString();
    return listed.isEmpty()
        ? Path.of(
                environment.getOrDefault("HOME", System.getProperty("user.home")),
                ".kube",
                "config")
            .toString()
        : absolute(listed);
  }

  /** The launcher if there is one, since the jars of a build do not outlast the next. */
  private static List<String> program() {
    String launcher = System.getProperty("slipway.launcher", "");
    return !launcher.isEmpty()
        ? List.of(launcher)
        : List.of(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-cp",
            absolute(System.getProperty("java.class.path")),
            "dev.slipway.cli.Main");
  }

  private static String absolute(String paths) {
    return Stream.of(paths.split(File.pathSeparator))
        .filter(path -> !path.isEmpty())
        .map(path -> Path.of(path).toAbsolutePath().toString())
        .collect(Collectors.joining(File.pathSeparator));
  }
}
