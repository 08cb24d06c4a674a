package dev.slipway.cli.fleet;

import static java.util.Objects.requireNonNull;

import dev.slipway.cli.output.Report;
import dev.slipway.cli.output.ReportingCommand;
import dev.slipway.core.plan.Step;
import dev.slipway.fleet.join.Join;
import dev.slipway.fleet.join.Names;
import dev.slipway.fleet.join.Waits;
import dev.slipway.kube.client.KubeClient;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "join",
    description = "Make a cluster a member, and wait until it is Ready. Safe to run again.")
final class JoinCommand extends ReportingCommand {
  @Parameters(paramLabel = "NAME", description = "The cluster's name in the fleet.")
  String name = "";

  @Option(
      names = "--cluster-kubeconfig",
      required = true,
      paramLabel = "FILE",
      description = "An administrator's kubeconfig for the cluster. Its credential is not stored.")
  @Nullable Path kubeconfig;

  @Option(
      names = "--cluster-context",
      paramLabel = "NAME",
      description = "The cluster's context in that file. Default: its current one.")
  String context = "";

  @Option(names = "--cluster-provider", paramLabel = "NAME", description = "Who runs the cluster.")
  String provider = "";

  @Option(names = "--cluster-region", paramLabel = "NAME", description = "Its region.")
  String region = "";

  @Option(names = "--cluster-zones", split = ",", paramLabel = "NAME", description = "Its zones.")
  List<String> zones = new ArrayList<>();

  @Option(names = "--label", paramLabel = "KEY=VALUE", description = "A label for the Cluster.")
  Map<String, String> labels = new LinkedHashMap<>();

  @Mixin HubOptions hubOptions = new HubOptions();

  @Override
  protected void run(Report report) throws InterruptedException {
    Names.check(name);
    Join.Request request = new Join.Request(name, provider, region, zones, labels);
    try (KubeClient member = MemberCommands.connect(requireNonNull(kubeconfig), context);
        KubeClient hub = hubOptions.connect(environment())) {
      Step join =
          Step.of(
              "join",
              name,
              "Give the hub a credential and store the Cluster",
              step -> new Join(hub, member).run(request).forEach(step::report));
      Step ready =
          Step.of("ready", name, "Become Ready", step -> step.await(Waits.untilReady(hub, name)));
      report.field("cluster", name);
      if (MemberCommands.run(report, join, ready.after(join.id()))) {
        report.line(name + " is Ready.");
      }
    }
  }
}
