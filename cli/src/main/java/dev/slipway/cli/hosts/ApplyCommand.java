package dev.slipway.cli.hosts;

import dev.slipway.cli.output.Report;
import dev.slipway.cluster.spec.ClusterSpec;
import dev.slipway.cluster.spec.Network;
import dev.slipway.core.download.Downloader;
import dev.slipway.core.finding.Finding;
import dev.slipway.hosts.build.Builder;
import dev.slipway.hosts.build.Planner;
import dev.slipway.hosts.build.Task;
import dev.slipway.hosts.known.KnownClusters;
import dev.slipway.hosts.observe.Observation;
import dev.slipway.hosts.observe.Site;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "apply",
    description = "Build, grow, change or repair the clusters that files describe.")
public final class ApplyCommand extends SiteCommand {
  @Option(
      names = {"-y", "--yes"},
      description = "Do not ask before changing anything.")
  boolean yes;

  @Override
  void run(Report report, Site site, KnownClusters known) throws InterruptedException {
    ClusterSpec spec = site.inventory().spec();
    try (var _ = known.lock(spec.name(), "slipway apply")) {
      Observation seen = observe(report, site, known).orElse(null);
      if (seen == null) {
        return;
      }
      List<Task> tasks = Planner.plan(seen);
      List<Change> changes = changesIn(tasks);
      show(report, spec.name(), changes, report::tell);
      confirm(report, spec.name(), yes || changes.isEmpty());
      // Stored first: whatever a host gets from here on, the next run knows as this cluster's.
      known.save(seen.cluster());
      var outcome =
          new Builder(site, seen, new Downloader(environment()))
              .run(
                  tasks, changes.isEmpty() ? new StalledProgress(report::note) : report.progress());
      outcome.findings().forEach(report::add);
      if (outcome.succeeded()) {
        conclude(report, spec);
      }
    }
  }

  private static void conclude(Report report, ClusterSpec spec) {
    if (spec.network().plugin() == Network.Plugin.NONE) {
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
