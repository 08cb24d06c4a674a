package dev.slipway.cli.hosts;

import dev.slipway.cli.output.Report;
import dev.slipway.hosts.build.Teardown;
import dev.slipway.hosts.known.KnownCluster;
import dev.slipway.hosts.known.KnownClusters;
import dev.slipway.hosts.kubekey.Inventory;
import dev.slipway.hosts.observe.Site;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "delete", description = "Remove what apply made, with all of the cluster's data.")
public final class DeleteCommand extends SiteCommand {
  @Option(
      names = {"-y", "--yes"},
      description = "Do not ask before changing anything.")
  boolean yes;

  @Option(
      names = "--forget",
      description =
          "Touch no host, and only drop the cluster's keys here: for hosts that are gone for good.")
  boolean forget;

  @Override
  List<Inventory> load(Report report) {
    return files.loadHosts(report, environment());
  }

  @Override
  void run(Report report, Site site, KnownClusters known) throws InterruptedException {
    String name = site.inventory().spec().name();
    try (var _ = known.lock(name, "slipway delete")) {
      Optional<KnownCluster> stored = known.find(name);
      Teardown teardown =
          forget ? new Teardown(List.of(), List.of(), true) : Teardown.of(site, stored);
      teardown.findings().forEach(report::add);
      List<Change> changes =
          new ArrayList<>(
              teardown.hosts().stream()
                  .map(host -> new Change(Teardown.stepId(host), host, Teardown.DESCRIPTION))
                  .toList());
      boolean forgets = stored.isPresent() && teardown.complete();
      if (forgets) {
        changes.add(new Change("cluster/forget", name, "Drop its keys from this machine"));
      }
      show(report, name, changes, report::tell);
      confirm(report, name, yes || changes.isEmpty());
      teardown.run(site, report.progress()).throwIfFailed();
      if (forgets) {
        known.forget(name);
        report.line(name + (forget ? " is forgotten." : " is deleted."));
      }
    }
  }
}
