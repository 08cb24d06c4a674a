package dev.slipway.cli.folder;

import dev.slipway.cli.components.Components;
import dev.slipway.cli.output.Plans.Change;
import dev.slipway.cli.output.Report;
import dev.slipway.components.platform.Demand;
import dev.slipway.components.platform.Platform;
import dev.slipway.components.stack.Stack;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.parallel.Together;
import dev.slipway.fleetfile.site.HubSite;
import dev.slipway.fleetfile.site.HubState;
import dev.slipway.fleetfile.spec.MemberSpec;
import dev.slipway.fleetfile.spec.Source;
import dev.slipway.kube.client.ApiException;
import dev.slipway.kube.client.KubeClient;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The runs of all of a Fleet's clusters, with their components. They begin to plan when this is
 * made.
 */
final class Builds implements AutoCloseable {
  private final Setting setting;
  private final List<Build> all = new ArrayList<>();

  Builds(Setting setting) {
    this.setting = setting;
    for (Source source : setting.fleet().sources()) {
      Optional<String> cluster = Optional.ofNullable(setting.folder().names().get(source));
      Optional<MemberSpec> member = setting.fleet().memberAt(source);
      Optional<Platform> platform = member.flatMap(it -> setting.work().platform(it.name()));
      Build.Job job =
          report -> {
            if (cluster.isPresent()) {
              setting.work().run(report, cluster.get());
            }
          };
      if (platform.isPresent() && setting.verb() != Verb.DELETE) {
        all.add(
            new Build(
                setting.nameOf(source),
                source,
                setting.report(),
                withComponents(job, member.orElseThrow(), platform.get())));
      } else if (platform.isPresent() && source instanceof Source.Existing) {
        all.add(
            new Build(
                setting.nameOf(source),
                source,
                setting.report(),
                report -> removeComponents(report, member.orElseThrow(), platform.get())));
      } else if (cluster.isPresent()) {
        all.add(new Build(cluster.get(), source, setting.report(), job));
      }
    }
  }

  /** Returns them once each has its plan, or has failed to make one. */
  List<Build> awaitPlans() throws InterruptedException {
    for (Build build : all) {
      build.awaitPlan();
    }
    return List.copyOf(all);
  }

  Optional<Build> ofHubHost() {
    return all.stream()
        .filter(
            it ->
                it.source() instanceof Source.InFolder
                    && setting.fleet().hub().hostCluster().equals(Optional.of(it.source())))
        .findFirst();
  }

  /**
   * After {@link #awaitPlans}, which may have found the record of the hub's host on its machines.
   */
  HubState look(HubSite site) throws InterruptedException {
    HubState state = site.look();
    Build host = ofHubHost().filter(Build::failed).orElse(null);
    return state instanceof HubState.Absent && host != null
        ? new HubState.Silent(
            List.of(
                Finding.error(
                    "hub-unreachable",
                    "hub",
                    "Its host %s could not be read.".formatted(host.name()),
                    "Mend that cluster, and run the same command again.")))
        : state;
  }

  void show() {
    for (Build build : all) {
      if (!build.isPlanned()) {
        setting.tell(build.name() + ": cannot be planned, and is left as it is.");
      } else {
        setting.report().plans().show(build.name(), build.changes(), setting::tell);
      }
    }
  }

  /** All at once. One's failure stops no other. */
  void run() throws InterruptedException {
    var _ = Together.each(all, Build::run);
  }

  /** What each has to say, once no live line is left. */
  void sumUp() {
    all.forEach(build -> build.lines().forEach(setting.report()::line));
  }

  /**
   * A KubeKey cluster's components are part of its own run. Any other gets them from here,
   * afterwards.
   */
  private Build.Job withComponents(Build.Job cluster, MemberSpec member, Platform platform) {
    return report -> {
      try (Components components = setting.work().components(report)) {
        List<Change> shown = planComponents(components, member, platform);
        report.plans().show(member.name(), shown, report::tell);
        cluster.run(report);
        if (setting.verb() == Verb.APPLY && !report.failed()) {
          report.plans().confirm(member.name(), true);
          try (KubeClient client = setting.ways().connect(member.source(), member.name())) {
            components.follow(client, platform, shown, Components.Prospect.NONE, setting.yes());
          }
        }
      }
    };
  }

  private List<Change> planComponents(Components components, MemberSpec member, Platform platform)
      throws InterruptedException {
    List<Change> later =
        List.of(
            new Change(
                "components",
                "components",
                "Bring them to its ClusterConfiguration, once the cluster serves"));
    boolean comes = !(member.source() instanceof Source.Existing);
    if (comes && setting.ways().endpoint(member.source()).isEmpty()) {
      return later;
    }
    try (KubeClient client = setting.ways().connect(member.source(), member.name())) {
      return components.plan(client, platform, new Components.Prospect(comes, false));
    } catch (ApiException e) {
      if (comes && e.unreachable()) {
        return later;
      }
      throw e;
    }
  }

  private void removeComponents(Report report, MemberSpec member, Platform platform)
      throws InterruptedException {
    try (Components components = setting.work().components(report);
        KubeClient client = setting.ways().connect(member.source(), member.name())) {
      components.converge(client, Demand.of(new Stack(platform.owner(), List.of())), setting.yes());
    }
  }

  @Override
  public void close() {
    all.forEach(Build::close);
  }
}
