package dev.slipway.cli.output;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.cli.Run;
import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.finding.Position;
import dev.slipway.core.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.node.ObjectNode;

class ReportingCommandTest {
  private static final String STEERING = "a\033[2Jb\u009bc\rd";

  @TempDir Path home;

  @Command(name = "slipway", subcommands = Try.class)
  static final class Root extends CommandGroup {}

  @Command(name = "try")
  static final class Try extends ReportingCommand {
    @Parameters String what = "";

    @Override
    protected void run(Report report) throws IOException {
      LoggerFactory.getLogger(Try.class).debug("a detail");
      report.note("working");
      report.field("names", List.of());
      report.table(List.of("NAME", "PID"), List.of(List.of("member1", "7")));
      switch (what) {
        case "warning" -> report.add(Finding.warning("odd", "thing", "It is odd.", ""));
        case "error" -> report.add(Finding.error("bad", "thing", "It is bad.", "Mend it."));
        case "failure" ->
            throw new Failure(
                Finding.error("bad", "spec.x", "It is bad.", "Mend it.")
                    .at(new Position("a.yaml", 3))
                    .withEvidence(List.of("seen")));
        case "steering" -> {
          report.line(STEERING);
          report.add(Finding.info("said", STEERING, STEERING, STEERING));
        }
        case "file" -> throw new NoSuchFileException("gone.yaml");
        case "bug" -> throw new IllegalStateException("oops");
        default -> throw wrongUsage("Nothing is called " + what);
      }
    }
  }

  private Run run(String line) {
    return Run.of(new Root(), Map.of("SLIPWAY_HOME", home.toString()), line.split(" "));
  }

  @ParameterizedTest
  @CsvSource({
    "warning, 0, odd",
    "error, 1, bad",
    "failure, 1, bad",
    "file, 1, file-unusable",
    "bug, 1, internal-error",
    "nonsense, 2, wrong-usage"
  })
  void everyEndingIsAFindingAndAnExitCode(String what, int exitCode, String code) {
    Run json = run("try " + what + " -o json");
    assertThat(json.exitCode()).isEqualTo(exitCode);
    assertThat(json.codes()).containsExactly(code);

    Run text = run("try " + what);
    assertThat(text.exitCode()).isEqualTo(exitCode);
    assertThat(text.err()).contains("[" + code + "]").doesNotContain("\tat ");
  }

  @Test
  void jsonHoldsTheFieldsAndFindingsAndNothingElse() {
    Run run = run("try failure -o json");
    assertThat(((ObjectNode) run.json()).without("log"))
        .isEqualTo(
            Json.parse(
                """
                {"names": [], "findings": [{"code": "bad", "severity": "error", "subject": "spec.x",
                  "message": "It is bad.", "fix": "Mend it.", "file": "a.yaml", "line": 3,
                  "evidence": ["seen"]}]}
                """));
    assertThat(run.err()).isEqualTo("working\n");
  }

  @Test
  void textKeepsResultsApartFromFindings() {
    Run run = run("try failure");
    assertThat(run.out()).isEqualTo("NAME      PID\nmember1   7\n");
    assertThat(run.err())
        .startsWith(
            """
            working
            a.yaml:3: error: spec.x [bad]
              It is bad.
                | seen
              fix: Mend it.
            The full log is\s""");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "try -o json",
        "try x --nope=secret -ojson",
        "tyr --output=json",
        "--output json try"
      })
  void wrongUsageIsJsonWhereThatWasAskedFor(String line) {
    Run run = run(line);
    assertThat(run.exitCode()).isEqualTo(2);
    assertThat(run.codes()).containsExactly("wrong-usage");
    assertThat(run.out()).doesNotContain("secret");
  }

  @Test
  void foreignTextCannotSteerTheTerminal() {
    Run text = run("try steering");
    assertThat(text.out() + text.err()).contains("[2Jb").doesNotContain("\033", "\u009b", "\r");

    Run json = run("try steering -o json");
    assertThat(json.out()).doesNotContain("\033", "\u009b", "\r");
    assertThat(Json.text(json.json().at("/findings/0/message"))).isEqualTo(STEERING);
  }

  @Test
  void theLogIsPrivateAndHoldsWhatTheOutputLeavesOut() throws IOException {
    Path log = Path.of(Json.text(run("try bug -o json").json().path("log")));
    assertThat(log)
        .hasParentRaw(home.resolve("logs"))
        .content()
        .contains("a detail", "working", "oops", "\tat ");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(log)))
        .isEqualTo("rw-------");
  }

  @Test
  void onlyOldLogsOfTheSameCommandArePruned() throws IOException {
    Path logs = Files.createDirectory(home.resolve("logs"));
    Path other = Files.createFile(logs.resolve("slipway-up.19990101T000000Z.1.log"));
    for (int year = 2000; year < 2000 + RunLog.KEPT_PER_COMMAND; year++) {
      Files.createFile(logs.resolve("slipway-try." + year + "0101T000000Z.1.log"));
    }
    run("try warning");
    assertThat(logs.resolve("slipway-try.20000101T000000Z.1.log")).doesNotExist();
    assertThat(logs.resolve("slipway-try.20010101T000000Z.1.log")).exists();
    assertThat(other).exists();
  }

  @Test
  void aLogThatCannotBeKeptIsAWarning() throws IOException {
    Files.createFile(home.resolve("logs"));
    Run run = run("try warning -o json");
    assertThat(run.exitCode()).isZero();
    assertThat(run.codes()).containsExactly("log-not-kept", "odd");
  }
}
