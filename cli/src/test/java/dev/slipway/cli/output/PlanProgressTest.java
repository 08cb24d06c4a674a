package dev.slipway.cli.output;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.core.plan.Plan;
import dev.slipway.core.plan.Progress;
import dev.slipway.core.plan.Step;
import dev.slipway.core.plan.StepResult;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class PlanProgressTest {
  private static final Step ETCD = Step.of("etcd", "hub", "Start etcd", _ -> {});
  private static final Step JOIN = Step.of("join", "member1", "Join", _ -> {}).after("etcd");

  private final ByteArrayOutputStream err = new ByteArrayOutputStream();

  private Screen screen(int columns) {
    return new Screen(new PrintStream(err, true, UTF_8), columns);
  }

  private static Progress underWay(Screen screen) {
    Progress progress = new PlanProgress(screen);
    progress.planned(Plan.of(List.of(ETCD, JOIN)));
    progress.started(ETCD);
    progress.status(ETCD, "no leader\nyet, it says");
    return progress;
  }

  private static void fail(Progress progress) {
    progress.ended(
        new StepResult(ETCD, StepResult.State.FAILED, Duration.ofMillis(1200), List.of()));
    progress.ended(new StepResult(JOIN, StepResult.State.SKIPPED, Duration.ZERO, List.of()));
  }

  /** What a terminal would show now. */
  private List<String> visible() {
    List<String> lines = new ArrayList<>();
    Pattern.compile("\033\\[A\r\033\\[K|(.*)\n")
        .matcher(err.toString(UTF_8))
        .results()
        .forEach(
            found -> {
              if (found.group(1) == null) {
                lines.removeLast();
              } else {
                lines.add(found.group(1));
              }
            });
    return lines;
  }

  @Test
  void aFileGetsOnePlainLineForEachEvent() {
    fail(underWay(screen(0)));
    assertThat(err.toString(UTF_8))
        .isEqualTo(
            """
            hub      Start etcd
            hub      Start etcd: no leader yet, it says
            hub      Start etcd: failed (1.2 s)
            member1  Join: skipped
            """);
  }

  @Test
  void aTerminalGetsOneLineForEachSubjectBelowAnyNotes() {
    Screen screen = screen(41);
    Progress progress = underWay(screen);
    screen.print("a note");
    assertThat(visible())
        .containsExactly(
            "a note", "hub      [0/1] Start etcd: no leader yet", "member1  [0/1] waiting");

    fail(progress);
    assertThat(visible()).containsExactly("a note", "hub      failed", "member1  skipped");
  }

  @Test
  void manySubjectsStillFitTheTerminal() {
    screen(80).show(Collections.nCopies(100, "host"));
    assertThat(visible()).hasSize(13).endsWith("and 88 more");
  }
}
