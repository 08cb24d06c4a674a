package dev.slipway.cli.hosts;

import dev.slipway.cli.output.Report;
import dev.slipway.hosts.build.Planner;
import dev.slipway.hosts.known.KnownClusters;
import dev.slipway.hosts.observe.Site;
import picocli.CommandLine.Command;

@Command(
    name = "plan",
    description = "Check files, read their hosts, and print what apply would change.")
public final class PlanCommand extends SiteCommand {
  @Override
  void run(Report report, Site site, KnownClusters known) throws InterruptedException {
    observe(report, site, known)
        .ifPresent(
            seen ->
                show(report, seen.cluster().name(), changesIn(Planner.plan(seen)), report::line));
  }
}
