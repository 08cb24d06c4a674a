package dev.slipway.cli.fleet;

import dev.slipway.cli.output.Report;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.plan.Step;
import dev.slipway.core.plan.Wait;
import dev.slipway.core.text.Prose;
import dev.slipway.fleet.join.Waits;
import dev.slipway.fleet.taint.Drain;
import dev.slipway.fleet.taint.Taints;
import dev.slipway.kube.client.KubeClient;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "drain", description = "Cordon a member, and move to others all that can go there.")
final class DrainCommand extends TaintingCommand {
  @Parameters(paramLabel = "NAME", description = "The member.")
  String name = "";

  @Option(
      names = "--timeout",
      paramLabel = "DURATION",
      description = "How long to wait for the replacements to be healthy. Default: 15m.")
  Duration timeout = Duration.ofMinutes(15);

  private volatile List<Drain.Standing> standings = List.of();

  @Override
  protected void run(Report report) throws InterruptedException {
    try (KubeClient hub = hubOptions.connect(environment())) {
      Waits.requireControllers(hub);
      Drain drain = new Drain(hub, name);
      describe(report, name, new Taints(hub, name).drain());
      Wait moved = new Wait("the workloads to leave " + name, timeout, () -> look(hub, drain));
      boolean ended =
          MemberCommands.run(
              report, Step.of("drain", name, "Move its workloads", step -> step.await(moved)));
      report.field(
          "workloads",
          standings.stream()
              .map(
                  each ->
                      Map.of("workload", each.workload(), "state", word(each), "why", each.why()))
              .map(TreeMap::new)
              .toList());
      if (!standings.isEmpty()) {
        report.table(
            List.of("WORKLOAD", "STATE", "WHY"),
            standings.stream()
                .map(each -> List.of(each.workload(), word(each), each.why()))
                .toList());
      }
      List<String> stuck = in(Drain.State.STUCK);
      if (!stuck.isEmpty()) {
        report.add(
            Finding.error(
                    "drain-incomplete",
                    name,
                    "%s cannot leave, and still depend on this cluster."
                        .formatted(Prose.count(stuck.size(), "workload")),
                    "Make room elsewhere, or widen their policies: they then move by themselves.")
                .withEvidence(stuck));
      } else if (ended) {
        report.line("%s is drained. `slipway fleet uncordon %s` ends that.".formatted(name, name));
      }
    }
  }

  private Wait.Sighting look(KubeClient hub, Drain drain) {
    Waits.requireControllers(hub);
    standings = drain.look();
    List<String> moving = in(Drain.State.MOVING);
    return moving.isEmpty()
        ? Wait.Sighting.READY
        : Wait.Sighting.notYet("%d to go; %s".formatted(moving.size(), moving.getFirst()));
  }

  private List<String> in(Drain.State state) {
    return standings.stream()
        .filter(each -> each.state() == state)
        .map(each -> each.workload() + ": " + each.why())
        .toList();
  }

  private static String word(Drain.Standing standing) {
    return standing.state().name().toLowerCase(Locale.ROOT);
  }
}
