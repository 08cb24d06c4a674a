package dev.slipway.cli.hosts;

import dev.slipway.aws.client.Aws;
import dev.slipway.aws.site.AwsSite;
import dev.slipway.aws.spec.AwsCluster;
import dev.slipway.aws.store.Store;
import dev.slipway.aws.store.StoreUrl;
import dev.slipway.cli.aws.Bookmarks;
import dev.slipway.cli.aws.StoreChoice;
import dev.slipway.cli.aws.Terminal;
import dev.slipway.cli.components.ComponentOptions;
import dev.slipway.cli.components.Components;
import dev.slipway.cli.folder.ClusterWork;
import dev.slipway.cli.output.Report;
import dev.slipway.cluster.spec.ClusterSpec;
import dev.slipway.cluster.spec.Version;
import dev.slipway.components.platform.Platform;
import dev.slipway.core.finding.Failure;
import dev.slipway.hosts.known.KnownClusters;
import dev.slipway.hosts.upgrade.Advance;
import dev.slipway.kube.client.Endpoint;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;

/** Lends a command's own run for one cluster to a Fleet. */
record FolderWork(
    SiteCommand command, Described described, ComponentOptions options, KnownClusters known)
    implements ClusterWork {
  /** As long as that of a cluster on hosts, since a tunnel to the hub lives on it. */
  private static final Duration ADMIN_LIFETIME = Duration.ofDays(365);

  @Override
  public void run(Report report, String cluster) throws InterruptedException {
    Optional<AwsCluster> onAws = onAws(cluster);
    if (onAws.isPresent()) {
      command.runOnAws(report, onAws.get());
    } else {
      command.runOnHosts(report, onHosts(cluster));
    }
  }

  @Override
  public Optional<Endpoint> endpoint(String cluster) {
    AwsCluster onAws = onAws(cluster).orElse(null);
    if (onAws == null) {
      return known.find(cluster).or(() -> command.recordOf(cluster)).map(KnownClusters::endpoint);
    }
    StoreUrl url =
        AwsSite.storeOf(
            onAws, new StoreChoice(command.files.state, command.environment()).of(onAws));
    try (Aws aws = Aws.in(onAws.region(), command.environment())) {
      return Optional.of(AwsSite.endpoint(Store.at(url, aws::s3), cluster, ADMIN_LIFETIME));
    } catch (Failure failure) {
      if (Set.of("cluster-not-built", "store-missing")
          .contains(failure.findings().getFirst().code())) {
        return Optional.empty();
      }
      throw failure;
    }
  }

  @Override
  public Optional<Advance> advance(Report report, String cluster, boolean planned)
      throws InterruptedException {
    AwsCluster onAws = onAws(cluster).orElse(null);
    if (onAws != null) {
      Set<Version> running =
          planned && endpoint(cluster).isPresent() ? releases(report, onAws) : Set.of();
      return Optional.of(Advance.of(onAws.settings().kubernetes().version(), running, false));
    }
    ClusterSpec spec = onHosts(cluster).inventory().spec();
    Optional<Version> named =
        Optional.of(spec.kubernetes().version())
            .filter(_ -> spec.origins().isSet("kubernetes.version"));
    return command
        .observation(cluster)
        .filter(_ -> planned)
        .map(
            seen ->
                Advance.of(
                    named.orElse(seen.blueprint().spec().kubernetes().version()),
                    seen.releases(),
                    seen.isDown()))
        .or(() -> named.map(release -> Advance.of(release, Set.of(), false)));
  }

  private Set<Version> releases(Report report, AwsCluster cluster) throws InterruptedException {
    Terminal terminal = new Terminal(report, report.plans(), command.files.accepted(), false);
    try (AwsSite site = command.files.open(cluster, command.environment(), terminal)) {
      return site.releases();
    }
  }

  @Override
  public boolean wasAppliedHere(String cluster) {
    return known.find(cluster).isPresent()
        || new Bookmarks(known.store()).find(cluster).isPresent();
  }

  @Override
  public Optional<Platform> platform(String member) {
    return Optional.ofNullable(described.onMembers().get(member));
  }

  @Override
  public Components components(Report report) {
    return command.components(report, options);
  }

  private Optional<AwsCluster> onAws(String name) {
    return described.onAws().stream().filter(it -> it.name().equals(name)).findFirst();
  }

  private Described.Cluster onHosts(String name) {
    return described.clusters().stream()
        .filter(it -> it.inventory().spec().name().equals(name))
        .findFirst()
        .orElseThrow();
  }
}
