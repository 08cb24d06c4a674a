package dev.slipway.core.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.plan.StepResult.State;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class PlanTest {
  private static Step step(String id, Step.Action action) {
    return Step.of(id, "host", "Do " + id, action);
  }

  private static Step idle(String id, String... needs) {
    return step(id, _ -> {}).after(needs);
  }

  private static Report run(Step... steps) throws InterruptedException {
    return Plan.of(List.of(steps)).run(Progress.SILENT, Diagnoser.NONE);
  }

  @Test
  void refusesStepsThatCannotAllRun() {
    assertThatThrownBy(() -> run(idle("a"), idle("a"))).hasMessage("two steps have the id a");
    assertThatThrownBy(() -> run(idle("a", "b"))).hasMessage("a needs the unknown step b");
    assertThatThrownBy(() -> run(idle("a", "b"), idle("b", "a"), idle("c", "a")))
        .hasMessage("these steps need each other: [a, b]");
  }

  @Test
  void startsAStepWithoutWaitingForUnrelatedOnes() throws InterruptedException {
    CountDownLatch last = new CountDownLatch(1);
    Step slow = step("slow", _ -> assertThat(last.await(2, TimeUnit.MINUTES)).isTrue());

    assertThat(run(slow, idle("a"), step("b", _ -> last.countDown()).after("a")).succeeded())
        .isTrue();
  }

  @Test
  void reportsEveryFailureAtOnce() throws InterruptedException {
    Finding shared = Finding.error("shared", "", "It broke.", "");
    Report report =
        run(
            step(
                "a",
                _ -> {
                  throw new Failure(shared);
                }),
            step("b", context -> context.report(shared)),
            step(
                "c",
                _ -> {
                  throw new StackOverflowError();
                }),
            step("d", context -> context.report(Finding.warning("odd", "", "", ""))),
            idle("e", "a", "d"));

    assertThat(report.results())
        .extracting(StepResult::state)
        .containsExactly(State.FAILED, State.FAILED, State.FAILED, State.DONE, State.SKIPPED);
    assertThat(report.findings())
        .extracting(Finding::code)
        .containsExactly("shared", "step-failed", "odd");
    assertThatThrownBy(report::throwIfFailed).hasMessageContaining("\"Do c\" failed");
  }

  @Test
  void anInterruptReachesTheStepsAndWaitsForThem() {
    Thread caller = Thread.currentThread();
    AtomicBoolean ended = new AtomicBoolean();
    Step endless =
        step(
            "a",
            _ -> {
              try {
                caller.interrupt();
                new CountDownLatch(1).await();
              } finally {
                ended.set(true);
              }
            });

    assertThatThrownBy(() -> run(endless)).isInstanceOf(InterruptedException.class);
    assertThat(ended).isTrue();
  }

  /** Each number describes a step: its low bits choose earlier steps as needs, and some fail. */
  @Property(seed = "1", tries = 100)
  void aStepRunsExactlyWhenAllItNeedsIsDone(@ForAll @Size(max = 12) List<Integer> shapes)
      throws InterruptedException {
    List<Step> steps = new ArrayList<>();
    for (int shape : shapes) {
      List<String> needs =
          IntStream.range(0, steps.size())
              .filter(i -> (shape >> i & 1) == 1)
              .mapToObj(i -> "s" + i)
              .toList();
      steps.add(step("s" + steps.size(), _ -> assertThat(shape % 5).isNotZero()).after(needs));
    }
    Set<String> done = new HashSet<>();
    List<StepResult> told = new ArrayList<>();
    Progress progress =
        new Progress() {
          @Override
          public void started(Step step) {
            assertThat(done.containsAll(step.needs())).isTrue();
          }

          @Override
          public void ended(StepResult result) {
            told.add(result);
            if (result.state() == State.DONE) {
              done.add(result.step().id());
            }
          }
        };

    Report report = Plan.of(steps.reversed()).run(progress, Diagnoser.NONE);

    assertThat(report.results())
        .hasSameSizeAs(steps)
        .containsExactlyInAnyOrderElementsOf(told)
        .allMatch(it -> done.containsAll(it.step().needs()) == (it.state() != State.SKIPPED));
  }
}
