package dev.slipway.cli.hosts;

import dev.slipway.aws.site.AwsSite;
import dev.slipway.cli.aws.Bookmarks;
import dev.slipway.cli.components.ComponentOptions;
import dev.slipway.cli.components.Components;
import dev.slipway.cli.folder.Verb;
import dev.slipway.cli.output.Plans;
import dev.slipway.cli.output.Plans.Change;
import dev.slipway.cli.output.Report;
import dev.slipway.components.platform.Demand;
import dev.slipway.components.platform.Platform;
import dev.slipway.components.stack.Stack;
import dev.slipway.core.plan.Step;
import dev.slipway.hosts.build.Teardown;
import dev.slipway.hosts.known.KnownCluster;
import dev.slipway.hosts.known.KnownClusters;
import dev.slipway.hosts.observe.Custody;
import dev.slipway.hosts.observe.Site;
import dev.slipway.hosts.offline.Outfit;
import dev.slipway.kube.client.KubeClient;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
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

  @Mixin ComponentOptions options = new ComponentOptions();

  @Override
  boolean agrees() {
    return yes;
  }

  @Override
  void run(AwsSite site, Bookmarks bookmarks) throws InterruptedException {
    if (forget) {
      throw wrongUsage("--forget is for a cluster on hosts.");
    }
    site.delete();
    bookmarks.forget(site.name());
  }

  @Override
  void runFleet(Report report, Described described) throws IOException, InterruptedException {
    if (forget) {
      throw wrongUsage("--forget is for one cluster on hosts: name its file, and give it --name.");
    }
    runFleet(report, described, Verb.DELETE, options);
  }

  @Override
  boolean namesCluster() {
    return options.namesCluster();
  }

  @Override
  void run(Report report, Platform platform) throws InterruptedException {
    if (forget) {
      throw wrongUsage("--forget is for a cluster on hosts.");
    }
    try (Components components = components(report, options);
        KubeClient client = options.connect(environment())) {
      components.converge(client, Demand.of(new Stack(platform.owner(), List.of())), yes);
    }
  }

  @Override
  Described load(Report report) {
    return files.loadForRemoval(report, environment());
  }

  @Override
  void run(Report report, Site site, KnownClusters known, List<Demand> stacks)
      throws InterruptedException {
    String name = site.inventory().spec().name();
    try (var _ = forget ? known.lock(name, "slipway delete") : null;
        Custody custody = forget ? null : Custody.take(site, known, "slipway delete")) {
      Optional<KnownCluster> stored = custody == null ? known.find(name) : custody.cluster();
      stored.ifPresent(this::found);
      Teardown teardown =
          forget ? new Teardown(List.of(), List.of(), true) : Teardown.of(site, stored);
      teardown.findings().forEach(report::add);
      List<Change> changes =
          new ArrayList<>(
              teardown.hosts().stream()
                  .map(host -> new Change(Teardown.stepId(host), host, Teardown.DESCRIPTION))
                  .toList());
      List<Step> registries =
          forget
                  || teardown.findings().stream()
                      .anyMatch(finding -> finding.code().equals("host-not-ours"))
              ? List.of()
              : Outfit.removal(site);
      changes.addAll(Plans.changesOf(registries));
      boolean forgets = stored.isPresent() && teardown.complete();
      if (forgets) {
        changes.add(new Change("cluster/forget", name, "Drop its keys from this machine"));
      }
      plans(report).show(name, changes, report::tell);
      plans(report).confirm(name, yes || changes.isEmpty());
      teardown.run(site, report.progress()).throwIfFailed();
      runSteps(report, registries);
      if (forgets) {
        known.forget(name);
        report.line(name + (forget ? " is forgotten." : " is deleted."));
      }
    }
  }
}
