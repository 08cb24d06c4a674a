package dev.slipway.cli.fleet;

import dev.slipway.cli.output.Report;
import dev.slipway.cli.output.ReportingCommand;
import dev.slipway.core.json.Json;
import dev.slipway.fleet.rollout.Phase;
import dev.slipway.fleet.rollout.RolloutReport;
import dev.slipway.fleet.steer.Steering;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.object.Condition;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** A command about one template's rollout. Each ends by showing where that stands. */
abstract class SteeringCommand extends ReportingCommand {
  @Mixin TemplateOptions templateOptions = new TemplateOptions();

  @Option(
      names = "--revision",
      paramLabel = "NUMBER",
      description = "Fail if the template is at another revision than this.")
  @Nullable Integer revision;

  @Mixin HubOptions hubOptions = new HubOptions();

  /** Throws for options that make no sense, before the hub is asked. */
  void checkUsage() {}

  abstract RolloutReport steer(Steering steering, int expectedRevision, Report report)
      throws InterruptedException;

  @Override
  protected final void run(Report report) throws InterruptedException {
    TemplateOptions.Named named = templateOptions.named(this::wrongUsage);
    if (revision != null && revision < 1) {
      throw wrongUsage("Revisions are numbered from 1");
    }
    checkUsage();
    try (KubeClient hub = hubOptions.connect(environment())) {
      Steering steering = new Steering(hub, named.kind(), named.namespace(), named.name());
      show(steer(steering, Objects.requireNonNullElse(revision, 0), report), report);
    }
  }

  private static void show(RolloutReport rollout, Report report) {
    Json.objectOf(rollout)
        .properties()
        .forEach(field -> report.field(field.getKey(), field.getValue()));
    report.line("%s: %s. %s".formatted(rollout.subject(), rollout.phase(), rollout.message()));
    if (rollout.due() != null) {
      report.line(
          (rollout.phase() == Phase.SOAKING ? "The soak ends at %s." : "The deadline is %s.")
              .formatted(Condition.timestamp(rollout.due())));
    }
    report.line("");
    report.table(
        List.of("STAGE", "CLUSTER", "REVISION", "STATE", "MESSAGE"),
        rollout.stages().stream().flatMap(SteeringCommand::rows).toList());
  }

  private static Stream<List<String>> rows(RolloutReport.StageReport stage) {
    return stage.clusters().isEmpty()
        ? Stream.of(
            List.of(
                stage.name(), "-", "-", "-", "None of the workload's clusters is in this stage."))
        : stage.clusters().stream()
            .map(
                cluster ->
                    List.of(
                        stage.name(),
                        cluster.name(),
                        Integer.toString(cluster.revision()),
                        cluster.state(),
                        cluster.message()));
  }
}
