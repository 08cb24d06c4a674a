package dev.slipway.aws.site;

import dev.slipway.aws.spec.AwsCluster;
import dev.slipway.aws.spec.Layout;
import dev.slipway.cluster.blueprint.Blueprint;
import dev.slipway.cluster.blueprint.Choices;
import dev.slipway.cluster.spec.ClusterSpec;
import dev.slipway.cluster.spec.Version;
import dev.slipway.core.download.Downloader;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.state.Format;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * What was chosen for a cluster, and where its API is. How far it is built is never stored.
 *
 * @param kubernetes the release that was last applied
 * @param versions of all else on the nodes, which stay until Kubernetes changes
 * @param settled by path in the file, what cannot change on a cluster that exists
 * @param apiHost for kubeconfigs; "" until the balancer exists
 */
record Charter(
    String account,
    Version kubernetes,
    Blueprint.Versions versions,
    Map<String, String> settled,
    String apiHost) {
  static final Format<Charter> FORMAT = Format.of("aws-cluster", Charter.class);

  static String key(Layout layout) {
    return layout.root() + "cluster.json";
  }

  /** As it is to be, given what it was. */
  static Charter of(
      AwsCluster cluster, String account, Optional<Charter> before, Downloader downloader)
      throws InterruptedException {
    ClusterSpec spec = cluster.settings();
    Version kubernetes = spec.kubernetes().version();
    Optional<Charter> same = before.filter(it -> it.kubernetes().equals(kubernetes));
    Blueprint.Versions chosen =
        same.isPresent() ? same.get().versions() : Choices.versions(spec, downloader);
    // etcd cannot read the data of a later release.
    Version etcd =
        Collections.max(
            List.of(
                Objects.requireNonNullElse(spec.etcd().version(), chosen.etcd()),
                before.map(it -> it.versions().etcd()).orElse(new Version(0, 0, 0))));
    return new Charter(
        account,
        kubernetes,
        new Blueprint.Versions(
            etcd, chosen.containerd(), chosen.runc(), chosen.cniPlugins(), chosen.helm()),
        settled(cluster),
        before.map(Charter::apiHost).orElse(""));
  }

  Charter at(String host) {
    return new Charter(account, kubernetes, versions, settled, host);
  }

  /** An error if the cluster is in another account or region than this run looks at. */
  List<Finding> misplaced(AwsCluster cluster, String currentAccount) {
    String region = settled.getOrDefault("subnets", cluster.region());
    return account.equals(currentAccount) && region.equals(cluster.region())
        ? List.of()
        : List.of(
            Finding.error(
                "cluster-name-taken",
                cluster.name(),
                "The store has a cluster of this name in %s of the account %s, and this would be one in %s of %s."
                    .formatted(region, account, cluster.region(), currentAccount),
                "Use that account's credentials and that region's zones, or give this cluster another name or store."));
  }

  /** An error for each settled setting that the file changes. */
  List<Finding> breaches(AwsCluster cluster) {
    Map<String, String> now = settled(cluster);
    return new TreeMap<>(settled)
        .entrySet().stream()
            .filter(was -> !was.getValue().equals(now.getOrDefault(was.getKey(), was.getValue())))
            .map(
                was ->
                    cluster
                        .origins()
                        .place(
                            Finding.error(
                                "setting-cannot-change",
                                was.getKey(),
                                "The cluster was built with \"%s\" for %s, and Slipway cannot change that to \"%s\"."
                                    .formatted(was.getValue(), was.getKey(), now.get(was.getKey())),
                                "Put the old value back. Only a cluster that is deleted and built anew can have another."),
                            was.getKey()))
            .toList();
  }

  private static Map<String, String> settled(AwsCluster cluster) {
    ClusterSpec spec = cluster.settings();
    Map<String, String> settings = new TreeMap<>();
    settings.put("subnets", cluster.region());
    settings.put("clusterDNSDomain", spec.kubernetes().dnsDomain());
    settings.put("podCIDR", String.join(",", spec.network().podRanges()));
    settings.put("serviceClusterIPRange", String.join(",", spec.network().serviceRanges()));
    settings.put("networking", spec.network().plugin().name().toLowerCase(Locale.ROOT));
    settings.put("kubeProxy.enabled", Boolean.toString(!spec.kubernetes().disableKubeProxy()));
    settings.put(
        "etcdClusters",
        cluster.etcdMembers().stream()
            .map(it -> "%s on %s in %s".formatted(it.name(), it.group(), it.zone()))
            .sorted()
            .collect(Collectors.joining(", ")));
    return settings;
  }
}
