package dev.slipway.cli.hosts;

import dev.slipway.aws.site.AwsSite;
import dev.slipway.aws.site.Goal;
import dev.slipway.cli.aws.Bookmarks;
import dev.slipway.cli.components.ComponentOptions;
import dev.slipway.cli.components.Components;
import dev.slipway.cli.folder.Verb;
import dev.slipway.cli.output.Plans.Change;
import dev.slipway.cli.output.Report;
import dev.slipway.cli.output.StalledProgress;
import dev.slipway.cluster.spec.ClusterSpec;
import dev.slipway.components.platform.Demand;
import dev.slipway.components.platform.Platform;
import dev.slipway.core.download.Downloader;
import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.plan.Step;
import dev.slipway.core.state.FolderStore;
import dev.slipway.hosts.backup.Backups;
import dev.slipway.hosts.build.Orders;
import dev.slipway.hosts.build.Voyage;
import dev.slipway.hosts.known.KnownClusters;
import dev.slipway.hosts.kubekey.Inventory;
import dev.slipway.hosts.observe.Custody;
import dev.slipway.hosts.observe.Observation;
import dev.slipway.hosts.observe.Site;
import dev.slipway.hosts.offline.Outfit;
import dev.slipway.hosts.registry.OwnRegistry;
import dev.slipway.kube.client.KubeClient;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "apply",
    description = "Build, grow, change or repair the clusters that files describe.")
public final class ApplyCommand extends SiteCommand {
  @Option(
      names = {"-y", "--yes"},
      description = "Do not ask before changing anything.")
  boolean yes;

  @Option(names = "--no-wait", description = "On AWS: return once the cloud's resources exist.")
  boolean noWait;

  @Mixin ComponentOptions options = new ComponentOptions();
  @Mixin CourseOptions course = new CourseOptions();
  @Mixin BundleOptions offline = new BundleOptions();

  @Override
  BundleOptions bundle() {
    return offline;
  }

  @Override
  Inventory inventoryOf(Inventory described) {
    return course
        .on(described.spec().name())
        .without(described, new KnownClusters(new FolderStore(invocation().home())));
  }

  @Override
  boolean namesHosts() {
    return course.namesHosts();
  }

  @Override
  @Nullable List<String> moves() {
    return course.moves;
  }

  @Override
  boolean agrees() {
    return yes;
  }

  @Override
  Goal goal() {
    return noWait ? Goal.RESOURCES : Goal.RECONCILE;
  }

  @Override
  void run(AwsSite site, Bookmarks bookmarks) throws InterruptedException {
    site.apply(goal());
    bookmarks.save(site.name(), site.store());
  }

  @Override
  void runFleet(Report report, Described described) throws IOException, InterruptedException {
    course.requireClusterNames(described, this::wrongUsage);
    runFleet(report, described, Verb.APPLY, options);
  }

  @Override
  boolean namesCluster() {
    return options.namesCluster();
  }

  @Override
  void run(Report report, Platform platform) throws InterruptedException {
    try (Components components = components(report, options);
        KubeClient client = options.connect(environment())) {
      components.converge(client, platform, yes);
    }
  }

  @Override
  void run(Report report, Site site, KnownClusters known, List<Demand> stacks)
      throws InterruptedException {
    announce(report, site);
    try (Custody custody = Custody.take(site, known, "slipway apply");
        Outfit outfit = outfit(report, site, stacks, OwnRegistry.Mandate.WITH_NEW_CLUSTER);
        Components components = components(report, options)) {
      Set<String> removals =
          course.on(site.inventory().spec().name()).removals(report, site, custody);
      Observation seen = observe(report, site, custody, removals).orElse(null);
      if (seen != null && seen.turnover().postponed()) {
        // The rest can be planned only on a cluster that serves.
        List<Step> first = outfit.plan(report::add);
        boolean mended =
            sail(
                report,
                site,
                custody,
                seen,
                first,
                changesIn(first, Voyage.plan(seen, course.batch)));
        seen =
            mended
                ? observe(report, site, custody, removals)
                    .map(ApplyCommand::requireServing)
                    .orElse(null)
                : null;
      }
      if (seen == null) {
        return;
      }
      List<Step> first = outfit.plan(report::add);
      List<Change> changes =
          withStacks(
              changesIn(first, Voyage.plan(seen, course.batch)), components, site, seen, stacks);
      if (sail(report, site, custody, seen, first, changes)) {
        conclude(report, seen);
        for (Demand stack : stacks) {
          KubeClient client = site.api(seen.cluster()).client();
          if (seen.isDown() || !seen.upgrades().isEmpty()) {
            components.converge(client, stack, yes);
          } else {
            components.follow(
                client,
                stack,
                changes,
                new Components.Prospect(lacksNetwork(seen.blueprint().spec()), false),
                yes);
          }
        }
      }
    }
  }

  /** Shows the changes, asks, and makes those of the hosts. Returns whether all went well. */
  private boolean sail(
      Report report,
      Site site,
      Custody custody,
      Observation seen,
      List<Step> first,
      List<Change> changes)
      throws InterruptedException {
    String name = seen.cluster().name();
    course.requireInScope(seen);
    plans(report).show(name, changes, report::tell);
    CourseOptions.tellOfMore(report, seen);
    course.on(name).requireConsent(report, seen, yes);
    plans(report).confirm(name, yes || changes.isEmpty());
    runSteps(report, first);
    Path backups = invocation().home().resolve("backups").resolve(name);
    Orders orders =
        new Orders(
            files.accepted(),
            course.drainTimeout,
            (cluster, step) ->
                report.note("The backup is " + Backups.take(site, cluster, backups, step) + "."));
    List<Finding> findings =
        Voyage.plan(seen, course.batch)
            .run(
                site,
                custody,
                new Downloader(environment()),
                orders,
                leg ->
                    leg.changes().isEmpty()
                        ? new StalledProgress(report::note)
                        : report.progress());
    findings.forEach(report::add);
    return findings.stream().noneMatch(Finding::isError);
  }

  private static Observation requireServing(Observation seen) {
    if (seen.turnover().postponed()) {
      throw new Failure(
          Finding.error(
              "cluster-unsteady",
              seen.cluster().name(),
              "The cluster was mended, but stopped serving again before the rest could be planned.",
              "Run `slipway doctor -f` with this file, then the same command again."));
    }
    return seen;
  }

  static void conclude(Report report, Observation seen) {
    ClusterSpec spec =
        (seen.upgrades().isEmpty() ? seen : seen.upgrades().getLast()).blueprint().spec();
    if (lacksNetwork(spec)) {
      report.add(
          Finding.warning(
              "network-not-verified",
              spec.name(),
              "The nodes have joined. With no network plugin, neither their readiness nor cluster DNS was checked.",
              "Install a network plugin; the nodes turn Ready with it."));
    } else {
      report.line(
          "%s runs Kubernetes %s: its nodes are Ready, and cluster DNS answers."
              .formatted(spec.name(), spec.kubernetes().version()));
    }
    report.line("Get its kubeconfig with: slipway kubeconfig " + spec.name());
  }
}
