package dev.slipway.cli.hosts;

import dev.slipway.aws.site.AwsSite;
import dev.slipway.aws.site.Goal;
import dev.slipway.cli.aws.Bookmarks;
import dev.slipway.cli.components.ComponentOptions;
import dev.slipway.cli.components.Components;
import dev.slipway.cli.output.Plans.Change;
import dev.slipway.cli.output.Report;
import dev.slipway.cli.output.StalledProgress;
import dev.slipway.cluster.spec.ClusterSpec;
import dev.slipway.components.platform.Demand;
import dev.slipway.components.platform.Platform;
import dev.slipway.core.download.Downloader;
import dev.slipway.core.finding.Finding;
import dev.slipway.hosts.build.Builder;
import dev.slipway.hosts.build.Planner;
import dev.slipway.hosts.build.Task;
import dev.slipway.hosts.known.KnownClusters;
import dev.slipway.hosts.observe.Observation;
import dev.slipway.hosts.observe.Site;
import dev.slipway.kube.client.KubeClient;
import java.util.List;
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
    ClusterSpec spec = site.inventory().spec();
    try (var _ = known.lock(spec.name(), "slipway apply");
        Components components = components(report, options)) {
      Observation seen = observe(report, site, known).orElse(null);
      if (seen == null) {
        return;
      }
      List<Task> tasks = Planner.plan(seen);
      List<Change> building = changesIn(tasks);
      List<Change> changes = withStacks(building, components, site, seen, stacks);
      plans(report).show(spec.name(), changes, report::tell);
      plans(report).confirm(spec.name(), yes || changes.isEmpty());
      // Stored first: whatever a host gets from here on, the next run knows as this cluster's.
      known.save(seen.cluster());
      var outcome =
          new Builder(site, seen, new Downloader(environment()))
              .run(
                  tasks,
                  building.isEmpty() ? new StalledProgress(report::note) : report.progress());
      outcome.findings().forEach(report::add);
      if (outcome.succeeded()) {
        conclude(report, spec);
        for (Demand stack : stacks) {
          KubeClient client = site.api(seen.cluster()).client();
          if (seen.isDown()) {
            components.converge(client, stack, yes);
          } else {
            components.follow(
                client, stack, changes, new Components.Prospect(lacksNetwork(spec), false), yes);
          }
        }
      }
    }
  }

  private static void conclude(Report report, ClusterSpec spec) {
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
