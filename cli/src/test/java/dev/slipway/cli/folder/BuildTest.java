package dev.slipway.cli.folder;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.cli.Run;
import dev.slipway.cli.output.CommandGroup;
import dev.slipway.cli.output.Plans;
import dev.slipway.cli.output.Report;
import dev.slipway.cli.output.ReportingCommand;
import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.finding.Position;
import dev.slipway.core.json.Json;
import dev.slipway.fleetfile.spec.Source;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine.Command;

/** Runs that are held at their first question, with no consent on the standard input. */
class BuildTest {
  @Command(name = "slipway", subcommands = Trial.class)
  static final class Root extends CommandGroup {}

  @Command(name = "trial")
  static final class Trial extends ReportingCommand {
    private final List<String> done = new CopyOnWriteArrayList<>();

    private Build build(Report report, String name, Build.Job afterwards) {
      return new Build(
          name,
          new Source.Simulated(name, new Position("fleet.yaml", 1)),
          report,
          own -> {
            own.plans()
                .show(name, List.of(new Plans.Change("install", "node1", "Install")), own::tell);
            own.plans().confirm(name, false);
            afterwards.run(own);
            done.add(name);
          });
    }

    @Override
    protected void run(Report report) throws InterruptedException {
      try (Build good = build(report, "good", _ -> {});
          Build bad =
              build(
                  report,
                  "bad",
                  _ -> {
                    throw new Failure(
                        Finding.error("disk-full", "node1", "It is full.", "Make room."));
                  });
          Build surprising = build(report, "surprising", own -> own.plans().confirm("", false));
          Build refused = build(report, "refused", _ -> {})) {
        for (Build build : List.of(good, bad, surprising, refused)) {
          build.awaitPlan();
        }
        report.field("planned", good.changes());
        report.field("early", List.copyOf(done));
        report.field("outcomes", List.of(bad.run(), surprising.run(), good.run()));
      }
      report.field("done", done);
    }
  }

  @Test
  void nothingRunsBeforeItIsLetGoAndALaterQuestionIsAsked(@TempDir Path home) {
    Run run = Run.of(new Root(), Map.of("SLIPWAY_HOME", home.toString()), "trial", "-o", "json");

    assertThat(Json.text(run.json().at("/planned/0/id"))).isEqualTo("good/install");
    assertThat(run.json().path("early")).isEmpty();
    assertThat(run.json().path("outcomes")).hasToString("[false,false,true]");
    assertThat(Json.strings(run.json().path("done"))).containsExactly("good");
    assertThat(run.json().path("findings").findValuesAsString("subject"))
        .containsExactly("bad/node1", "surprising");
    assertThat(run.err()).containsOnlyOnce("Go on?").contains("surprising: Go on?");
  }
}
