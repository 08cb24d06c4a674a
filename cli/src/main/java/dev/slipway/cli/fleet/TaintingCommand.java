package dev.slipway.cli.fleet;

import dev.slipway.cli.output.Report;
import dev.slipway.cli.output.ReportingCommand;
import dev.slipway.fleet.api.common.Taint;
import dev.slipway.fleet.taint.Taints;
import dev.slipway.kube.client.KubeClient;
import java.util.List;
import java.util.function.Function;
import picocli.CommandLine.Mixin;

/** A command that changes the taints of one member. */
abstract class TaintingCommand extends ReportingCommand {
  @Mixin HubOptions hubOptions = new HubOptions();

  /** The last two are what to say of the member if its taints change, and if not. */
  void change(
      Report report,
      String name,
      Function<Taints, Taints.Result> change,
      String changed,
      String unchanged) {
    try (KubeClient hub = hubOptions.connect(environment())) {
      Taints.Result result = change.apply(new Taints(hub, name));
      describe(report, name, result);
      List<String> taints = result.taints().stream().map(Taint::spelled).toList();
      report.line(
          "%s %s. %s"
              .formatted(
                  name,
                  result.changed() ? changed : unchanged,
                  taints.isEmpty()
                      ? "It has no taints."
                      : "Its taints: " + String.join(", ", taints)));
    }
  }

  static void describe(Report report, String name, Taints.Result result) {
    report.field("cluster", name);
    report.field("changed", result.changed());
    report.field("taints", result.taints());
  }
}
