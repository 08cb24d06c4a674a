package dev.slipway.cli.hosts;

import dev.slipway.aws.site.AwsSite;
import dev.slipway.aws.site.Goal;
import dev.slipway.cli.aws.Bookmarks;
import dev.slipway.cli.components.ComponentOptions;
import dev.slipway.cli.components.Components;
import dev.slipway.cli.folder.Verb;
import dev.slipway.cli.output.Plans.Change;
import dev.slipway.cli.output.Report;
import dev.slipway.components.platform.Demand;
import dev.slipway.components.platform.Platform;
import dev.slipway.core.state.FolderStore;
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
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "plan",
    description = "Check files, read their hosts or cluster, and print what apply would change.")
public final class PlanCommand extends SiteCommand {
  @Option(names = "--no-wait", description = "On AWS: only what apply --no-wait would change.")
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
  Goal goal() {
    return noWait ? Goal.RESOURCES : Goal.RECONCILE;
  }

  @Override
  void run(AwsSite site, Bookmarks bookmarks) throws InterruptedException {
    site.plan(goal());
  }

  @Override
  void runFleet(Report report, Described described) throws IOException, InterruptedException {
    course.requireClusterNames(described, this::wrongUsage);
    runFleet(report, described, Verb.PLAN, options);
  }

  @Override
  boolean namesCluster() {
    return options.namesCluster();
  }

  @Override
  void run(Report report, Platform platform) throws InterruptedException {
    try (Components components = components(report, options);
        KubeClient client = options.connect(environment())) {
      plans(report)
          .show(
              client.endpoint().toString(),
              components.plan(client, platform, Components.Prospect.NONE),
              report::line);
    }
  }

  @Override
  void run(Report report, Site site, KnownClusters known, List<Demand> stacks)
      throws InterruptedException {
    announce(report, site);
    Custody custody = Custody.look(site, known);
    try (Outfit outfit = outfit(report, site, stacks, OwnRegistry.Mandate.WITH_NEW_CLUSTER);
        Components components = components(report, options)) {
      Observation seen =
          observe(
                  report,
                  site,
                  custody,
                  course.on(site.inventory().spec().name()).removals(report, site, custody))
              .orElse(null);
      if (seen != null) {
        List<Change> building =
            changesIn(outfit.plan(report::add), Voyage.plan(seen, course.batch));
        plans(report)
            .show(
                seen.cluster().name(),
                withStacks(building, components, site, seen, stacks),
                report::line);
        CourseOptions.tellOfMore(report, seen);
      }
    }
  }
}
