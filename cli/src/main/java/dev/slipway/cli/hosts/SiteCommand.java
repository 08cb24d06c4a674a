package dev.slipway.cli.hosts;

import dev.slipway.aws.site.AwsSite;
import dev.slipway.aws.site.Goal;
import dev.slipway.aws.spec.AwsCluster;
import dev.slipway.cli.aws.Bookmarks;
import dev.slipway.cli.aws.Terminal;
import dev.slipway.cli.components.ComponentOptions;
import dev.slipway.cli.components.Components;
import dev.slipway.cli.folder.Setting;
import dev.slipway.cli.folder.Verb;
import dev.slipway.cli.output.Plans;
import dev.slipway.cli.output.Plans.Change;
import dev.slipway.cli.output.Report;
import dev.slipway.cli.output.ReportingCommand;
import dev.slipway.cluster.spec.ClusterSpec;
import dev.slipway.cluster.spec.Network;
import dev.slipway.components.platform.Demand;
import dev.slipway.components.platform.Platform;
import dev.slipway.core.download.Downloader;
import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.plan.Diagnoser;
import dev.slipway.core.plan.Plan;
import dev.slipway.core.plan.Step;
import dev.slipway.core.state.FolderStore;
import dev.slipway.core.state.StateStore;
import dev.slipway.hosts.adopt.Remarks;
import dev.slipway.hosts.build.Voyage;
import dev.slipway.hosts.certs.Expiries;
import dev.slipway.hosts.fixtures.PlannedPods;
import dev.slipway.hosts.known.KnownCluster;
import dev.slipway.hosts.known.KnownClusters;
import dev.slipway.hosts.kubekey.Inventory;
import dev.slipway.hosts.observe.Custody;
import dev.slipway.hosts.observe.Handover;
import dev.slipway.hosts.observe.Observation;
import dev.slipway.hosts.observe.Site;
import dev.slipway.hosts.observe.Verdicts;
import dev.slipway.hosts.offline.Outfit;
import dev.slipway.hosts.registry.OwnRegistry;
import dev.slipway.hosts.restore.Unfinished;
import dev.slipway.ssh.Connector;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;

/**
 * A command that checks files, and then connects to the hosts or the account of each cluster in
 * them. For a ClusterConfiguration alone it connects to the cluster of a kubeconfig.
 */
abstract class SiteCommand extends ReportingCommand {
  @Mixin FileOptions files = new FileOptions();

  private final Map<String, Observation> observations = new ConcurrentHashMap<>();

  private final Map<String, KnownCluster> records = new ConcurrentHashMap<>();

  abstract void run(Report report, Site site, KnownClusters known, List<Demand> stacks)
      throws InterruptedException;

  abstract void run(Report report, Platform platform) throws InterruptedException;

  abstract void run(AwsSite site, Bookmarks bookmarks) throws InterruptedException;

  @Override
  protected final void run(Report report) throws IOException, InterruptedException {
    var _ = plans(report);
    try (BundleOptions offline = bundle()) {
      offline.open(report, environment(), this::wrongUsage);
      Described described = load(report);
      if (described.folder().isPresent()) {
        runFleet(report, described);
      } else {
        runAll(report, described);
      }
    }
  }

  @Override
  protected final Map<String, String> environment() {
    return bundle().over(super.environment());
  }

  /** The same one at each call, for a command that takes a bundle. */
  BundleOptions bundle() {
    return new BundleOptions();
  }

  /** Call it after {@link Custody} has connected, and before the hosts are observed. */
  final Outfit outfit(Report report, Site site, List<Demand> stacks, OwnRegistry.Mandate mandate)
      throws InterruptedException {
    return Outfit.of(site, mandate, bundle().supply(stacks), environment(), report::add);
  }

  /**
   * Does for a whole Fleet what the command does for one cluster. By default, only its clusters
   * count.
   */
  void runFleet(Report report, Described described) throws IOException, InterruptedException {
    runAll(report, described);
  }

  final void runFleet(Report report, Described described, Verb verb, ComponentOptions options)
      throws IOException, InterruptedException {
    if (namesCluster() || moves() != null || goal() == Goal.RESOURCES) {
      throw wrongUsage(
          "--kubeconfig, --context, --no-wait and "
              + Remarks.MOVE
              + " are for one cluster, and these files have a Fleet.");
    }
    requireFittingOptions(described);
    FolderWork work =
        new FolderWork(
            this, described, options, new KnownClusters(new FolderStore(invocation().home())));
    new Setting(
            verb,
            described.folder().orElseThrow(),
            work,
            report,
            environment(),
            files.accepted(),
            agrees())
        .run();
  }

  private void runAll(Report report, Described described) throws InterruptedException {
    requireClearAim(described);
    for (Described.Cluster cluster : described.clusters()) {
      try {
        runOnHosts(report, cluster);
      } catch (Failure failure) {
        // One cluster's trouble does not keep the next from its turn.
        failure.findings().forEach(report::add);
      }
    }
    for (AwsCluster cluster : described.onAws()) {
      try {
        runOnAws(report, cluster);
      } catch (Failure failure) {
        failure.findings().forEach(report::add);
      }
    }
    for (Platform platform : described.alone()) {
      run(report, platform);
    }
  }

  final void runOnHosts(Report report, Described.Cluster cluster) throws InterruptedException {
    StateStore store = new FolderStore(invocation().home());
    try (Connector connector = new Connector(environment(), store);
        Site site = new Site(inventoryOf(cluster.inventory()), connector)) {
      run(report, site, new KnownClusters(store), cluster.stacks());
    }
  }

  final void runOnAws(Report report, AwsCluster cluster) throws InterruptedException {
    Terminal terminal = new Terminal(report, plans(report), files.accepted(), agrees());
    try (AwsSite site = files.open(cluster, environment(), terminal)) {
      run(site, new Bookmarks(new FolderStore(invocation().home())));
    }
  }

  /** Notes a cluster's record, which may be on its hosts and not on this machine. */
  final void found(KnownCluster cluster) {
    records.put(cluster.name(), cluster);
  }

  final Optional<KnownCluster> recordOf(String cluster) {
    return Optional.ofNullable(records.get(cluster));
  }

  final Optional<Observation> observation(String cluster) {
    return Optional.ofNullable(observations.get(cluster));
  }

  private void requireClearAim(Described described) {
    requireFittingOptions(described);
    if (described.alone().isEmpty()) {
      if (namesCluster() && !described.isEmpty()) {
        throw wrongUsage(
            "--kubeconfig and --context are for a ClusterConfiguration alone. These files describe a cluster, which is reached through its hosts or its store.");
      }
    } else if (described.alone().size() + described.clusters().size() + described.onAws().size()
        > 1) {
      throw new Failure(
          Finding.error(
              "cluster-unclear",
              "ClusterConfiguration",
              "It is not clear which cluster each ClusterConfiguration is for.",
              "Keep each in the file of its KubeKey cluster, or name one alone."));
    } else if (files.shapesHosts() || !files.kubernetesVersion.isEmpty()) {
      throw wrongUsage(
          "--name and the --with options are for a cluster on hosts, and a ClusterConfiguration alone is none.");
    }
  }

  private void requireFittingOptions(Described described) {
    if (namesHosts()
        && described.folder().isEmpty()
        && !described.isEmpty()
        && described.clusters().size() != 1) {
      throw wrongUsage(
          "--remove and --remove-etcd are for files that describe one cluster on hosts.");
    }
    if (bundle().path != null && !(described.onAws().isEmpty() && described.alone().isEmpty())) {
      throw wrongUsage("--bundle is for clusters on hosts.");
    }
    if ((!files.state.isEmpty() || goal() == Goal.RESOURCES)
        && described.onAws().isEmpty()
        && !described.isEmpty()) {
      throw wrongUsage(
          "--state and --no-wait are for a cluster on AWS, and these files describe none.");
    }
  }

  /** The cluster that the command is to work on, given the file's. */
  Inventory inventoryOf(Inventory described) {
    return described;
  }

  /** Null unless nodes are to leave Docker: those named, or all for none. */
  @Nullable List<String> moves() {
    return null;
  }

  boolean namesHosts() {
    return false;
  }

  /** Whether the options name a kubeconfig or a context. */
  boolean namesCluster() {
    return false;
  }

  /** Whether the user has agreed to any plan beforehand. */
  boolean agrees() {
    return false;
  }

  Goal goal() {
    return Goal.RECONCILE;
  }

  Described load(Report report) {
    return files.load(report, environment());
  }

  final Plans plans(Report report) {
    return report.plans();
  }

  final Components components(Report report, ComponentOptions options) {
    return new Components(report, plans(report), environment(), options, files.accepted());
  }

  final Optional<Observation> observe(
      Report report, Site site, Custody custody, Set<String> removals) throws InterruptedException {
    custody.requireSameName();
    custody.cluster().ifPresent(this::found);
    Verdicts verdicts = new Verdicts(finding -> finding.unless(files.accepted()), report::add);
    Unfinished.refuse(site);
    if (custody.cluster().isPresent()) {
      verdicts.addAll(Expiries.blocking(site, custody.cluster().get()));
    }
    Optional<Observation> seen =
        verdicts.blocked()
            ? Optional.empty()
            : new Handover(
                    site,
                    new KnownClusters(new FolderStore(invocation().home())),
                    new Downloader(environment()),
                    verdicts)
                .observe(custody.cluster(), removals, moves());
    seen.ifPresent(it -> observations.put(site.inventory().spec().name(), it));
    return seen;
  }

  static void runSteps(Report report, List<Step> steps) throws InterruptedException {
    if (!steps.isEmpty()) {
      var outcome = Plan.of(steps).run(report.progress(), Diagnoser.NONE);
      outcome.findings().forEach(report::add);
      outcome.throwIfFailed();
    }
  }

  static void announce(Report report, Site site) {
    report.note(site.inventory().spec().name() + ": reading its hosts");
  }

  /** A script that runs before the registry is a step of both. */
  static List<Change> changesIn(List<Step> first, Voyage voyage) {
    return Stream.concat(Plans.changesOf(first).stream(), changesIn(voyage).stream())
        .distinct()
        .toList();
  }

  /** The ids of an upgrade's changes begin with the number of its step. */
  static List<Change> changesIn(Voyage voyage) {
    List<String> steps =
        voyage.legs().stream()
            .map(Voyage.Leg::title)
            .filter(title -> !title.isEmpty())
            .distinct()
            .toList();
    return voyage.legs().stream()
        .flatMap(
            leg -> {
              String prefix =
                  leg.title().isEmpty() ? "" : "upgrade-" + (steps.indexOf(leg.title()) + 1) + "/";
              return leg.changes().stream()
                  .map(
                      task ->
                          new Change(
                              prefix + task.id(),
                              task.subject(),
                              task.description(),
                              List.of(),
                              leg.title(),
                              task.isRemoval()));
            })
        .toList();
  }

  /**
   * The changes that build the cluster, and then those of its stacks. Throws at an error in one.
   * The stacks of a cluster that is down or to be upgraded are planned afterwards.
   */
  static List<Change> withStacks(
      List<Change> building,
      Components components,
      Site site,
      Observation seen,
      List<Demand> stacks)
      throws InterruptedException {
    ClusterSpec spec = site.inventory().spec();
    List<Change> changes = new ArrayList<>(building);
    for (Demand stack : seen.isDown() || !seen.upgrades().isEmpty() ? List.<Demand>of() : stacks) {
      boolean afterOthers = changes.size() > building.size();
      changes.addAll(
          seen.serving().isEmpty()
              ? components.rehearse(
                  stack,
                  spec.kubernetes().version(),
                  PlannedPods.nodes(spec),
                  new Components.Prospect(!spec.setup().scripts().isEmpty(), afterOthers))
              : components.plan(
                  site.api(seen.cluster()).client(),
                  stack,
                  new Components.Prospect(!changes.isEmpty() || lacksNetwork(spec), afterOthers)));
    }
    return changes;
  }

  /** Its nodes are not Ready until an add-on has brought a network plugin. */
  static boolean lacksNetwork(ClusterSpec spec) {
    return spec.network().plugin() == Network.Plugin.NONE;
  }
}
