package dev.slipway.cli.hosts;

import dev.slipway.cli.components.OfflineCheck;
import dev.slipway.cli.output.Report;
import dev.slipway.cli.output.ReportingCommand;
import dev.slipway.cluster.spec.ClusterSpec;
import dev.slipway.cluster.spec.Version;
import dev.slipway.components.engine.Choices;
import dev.slipway.components.engine.Engine;
import dev.slipway.components.platform.Demand;
import dev.slipway.components.platform.Platform;
import dev.slipway.components.stack.Target;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.text.Prose;
import dev.slipway.hosts.fixtures.PlannedPods;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "check", description = "Judge cluster files, with no network and no credentials.")
public final class CheckCommand extends ReportingCommand {
  private record Summary(String name, String kubernetes, int hosts) {}

  private record AwsSummary(String name, String kubernetes, String region, int instanceGroups) {}

  private record FleetSummary(String name, List<String> members, int objects) {}

  @Mixin FileOptions files = new FileOptions();

  @Override
  protected void run(Report report) throws InterruptedException {
    Described described = files.loadOffline(report, environment());
    for (Described.Cluster cluster : described.clusters()) {
      ClusterSpec spec = cluster.inventory().spec();
      for (Demand stack : cluster.stacks()) {
        OfflineCheck.run(
                environment(),
                stack,
                Engine.offlineTarget(spec.kubernetes().version()),
                PlannedPods.nodes(spec),
                choices(!spec.setup().scripts().isEmpty()))
            .stream()
            .map(
                finding -> finding.position() == null ? spec.origins().place(finding, "") : finding)
            .forEach(report::add);
      }
    }
    for (Platform platform : described.alone()) {
      check(platform).stream().map(platform::place).forEach(report::add);
    }
    sumUp(
        report,
        report.findings().stream().anyMatch(Finding::isError) ? Described.NOTHING : described);
  }

  private List<Finding> check(Platform platform) throws InterruptedException {
    String given = files.kubernetesVersion;
    if (given.isEmpty()) {
      return List.of(
          Finding.info(
              "not-rendered",
              platform.owner(),
              "The version of Kubernetes is not known, so no chart was chosen or rendered.",
              "Add --with-kubernetes VERSION, or run `slipway plan` against the cluster."));
    }
    Version kubernetes =
        Version.parse(given)
            .or(() -> Version.parse(given + ".0"))
            .filter(version -> version.major() == 1)
            .orElseThrow(() -> wrongUsage("--with-kubernetes takes a version such as v1.34.3."));
    // Most clusters have a default class. Whether this one does is for `plan` to find.
    Target target =
        new Target(kubernetes, "default", Set.of(), Engine.offlineTarget(kubernetes).passwords());
    return OfflineCheck.run(environment(), platform, target, List.of(), choices(false));
  }

  private Choices choices(boolean nodesMayChange) {
    return new Choices(Set.of(), false, false, nodesMayChange, files.accepted());
  }

  private static void sumUp(Report report, Described passed) {
    List<Summary> clusters =
        passed.clusters().stream()
            .map(cluster -> cluster.inventory().spec())
            .map(
                spec ->
                    new Summary(
                        spec.name(), "v" + spec.kubernetes().version(), spec.hosts().size()))
            .toList();
    List<AwsSummary> onAws =
        passed.onAws().stream()
            .map(
                it ->
                    new AwsSummary(
                        it.name(),
                        "v" + it.settings().kubernetes().version(),
                        it.region(),
                        it.groups().size()))
            .toList();
    report.field("clusters", Stream.<Record>concat(clusters.stream(), onAws.stream()).toList());
    for (Summary cluster : clusters) {
      report.line(
          "%s passes: Kubernetes %s on %s."
              .formatted(
                  cluster.name(), cluster.kubernetes(), Prose.count(cluster.hosts(), "host")));
    }
    for (AwsSummary cluster : onAws) {
      report.line(
          "%s passes: Kubernetes %s on %s in %s."
              .formatted(
                  cluster.name(),
                  cluster.kubernetes(),
                  Prose.count(cluster.instanceGroups(), "instance group"),
                  cluster.region()));
    }
    passed.alone().forEach(_ -> report.line("The ClusterConfiguration passes."));
    passed
        .folder()
        .ifPresent(
            folder -> {
              FleetSummary fleet =
                  new FleetSummary(
                      folder.fleet().name(), folder.fleet().memberNames(), folder.objects().size());
              report.field("fleet", fleet);
              report.line(
                  "Fleet %s passes: %s, and %s for its hub."
                      .formatted(
                          fleet.name(),
                          Prose.count(fleet.members().size(), "member"),
                          Prose.count(fleet.objects(), "object")));
            });
  }
}
