package dev.slipway.cli.fleet;

import static java.util.Objects.requireNonNull;

import dev.slipway.fleet.join.Join;
import dev.slipway.kube.client.KubeClient;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that name a cluster's kubeconfig and describe it to placement, as a mixin. */
final class ClusterDescription {
  @Option(
      names = "--cluster-kubeconfig",
      required = true,
      paramLabel = "FILE",
      description = "An administrator's kubeconfig for the cluster. Its credential is not stored.")
  @Nullable Path kubeconfig;

  @Option(
      names = "--cluster-context",
      paramLabel = "NAME",
      description = "The cluster's context in that file. Default: its current one.")
  String context = "";

  @Option(names = "--cluster-provider", paramLabel = "NAME", description = "Who runs the cluster.")
  String provider = "";

  @Option(names = "--cluster-region", paramLabel = "NAME", description = "Its region.")
  String region = "";

  @Option(names = "--cluster-zones", split = ",", paramLabel = "NAME", description = "Its zones.")
  List<String> zones = new ArrayList<>();

  @Option(names = "--label", paramLabel = "KEY=VALUE", description = "A label for the Cluster.")
  Map<String, String> labels = new LinkedHashMap<>();

  Join.Request named(String name) {
    return new Join.Request(name, provider, region, zones, labels);
  }

  /** A client for the caller to close. */
  KubeClient connect() {
    return MemberCommands.connect(requireNonNull(kubeconfig), context);
  }
}
