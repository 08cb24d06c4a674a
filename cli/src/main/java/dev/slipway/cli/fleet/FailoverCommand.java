package dev.slipway.cli.fleet;

import dev.slipway.cli.output.Report;
import dev.slipway.cli.output.ReportingCommand;
import dev.slipway.core.finding.Failure;
import dev.slipway.core.json.Json;
import dev.slipway.core.text.Prose;
import dev.slipway.fleet.api.FleetResources;
import dev.slipway.fleet.api.failure.FleetSettings;
import dev.slipway.fleet.bind.Forecast;
import dev.slipway.fleet.join.Side;
import dev.slipway.kube.client.ApiException;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.object.Key;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.node.ObjectNode;

@Command(
    name = "failover",
    description =
        "Show or set whether all workloads leave a failed member, unasked by their policies.")
final class FailoverCommand extends ReportingCommand {
  @Parameters(paramLabel = "on|off", arity = "0..1", description = "Without it, show the setting.")
  String wish = "";

  @Option(
      names = "--after",
      paramLabel = "DURATION",
      description = "How long a member may be not Ready. Default: 60s.")
  @Nullable Duration after;

  @Option(
      names = "--failback",
      paramLabel = "DURATION",
      description = "Bring workloads back to a member that has been Ready again for so long.")
  @Nullable Duration failback;

  @Mixin HubOptions hubOptions = new HubOptions();

  @Override
  protected void run(Report report) {
    if (!List.of("", "on", "off").contains(wish)) {
      throw wrongUsage("Say on or off, not " + Prose.quote(wish));
    }
    if (!wish.equals("on") && (after != null || failback != null)) {
      throw wrongUsage("Options '--after' and '--failback' go with 'on'");
    }
    try (KubeClient hub = hubOptions.connect(environment())) {
      FleetSettings settings = wish.isEmpty() ? Forecast.settingsOf(hub) : store(hub);
      FleetSettings.ClusterFailover failover = settings.clusterFailover();
      report.field("on", failover != null);
      report.field("settings", settings);
      if (failover == null) {
        report.line(
            "Fleet-wide failover is off: only workloads whose policy has failover.cluster leave a failed member.");
        return;
      }
      report.line(
          "Fleet-wide failover is on: workloads leave a member that has been not Ready for %s, and %s."
              .formatted(
                  Prose.span(Duration.ofSeconds(failover.tolerationSeconds())),
                  failover.failback() == null
                      ? "stay where they went"
                      : "return once it has been Ready for "
                          + Prose.span(Duration.ofSeconds(failover.failback().afterSeconds()))));
    }
  }

  /** A merge patch, so that the other settings stay, and whoever wrote this one before. */
  private FleetSettings store(KubeClient hub) {
    Key key = Key.of(FleetSettings.NAME);
    ObjectNode patch = Json.object();
    ObjectNode spec = patch.putObject("spec").putNull("clusterFailover");
    if (wish.equals("on")) {
      spec.putObject("clusterFailover")
          .put("tolerationSeconds", after == null ? null : after.toSeconds())
          .set(
              "failback",
              failback == null
                  ? spec.nullNode()
                  : Json.object().put("afterSeconds", failback.toSeconds()));
    }
    try {
      hub.applyIfAbsent(
          FleetResources.SETTINGS, FleetResources.SETTINGS.blank(key).set("spec", Json.object()));
      return FleetSettings.of(hub.merge(FleetResources.SETTINGS, key, patch));
    } catch (ApiException e) {
      throw new Failure(Side.HUB.explain(hub, e), e);
    }
  }
}
