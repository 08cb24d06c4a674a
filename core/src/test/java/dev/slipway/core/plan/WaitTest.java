package dev.slipway.core.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.plan.Diagnoser.Cause;
import dev.slipway.core.plan.Wait.Sighting;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class WaitTest {
  private static final Duration LONG = Duration.ofMinutes(2);
  private static final Finding CAUSE = Finding.error("no-network", "", "No network plugin.", "");
  private static final Wait.Probe NEVER = () -> Sighting.notYet("0 of 3 are Ready");

  private final List<String> statuses = new CopyOnWriteArrayList<>();

  private List<Finding> run(Duration deadline, Wait.Probe probe, Diagnoser diagnoser, Step... more)
      throws InterruptedException {
    List<Step> steps = new ArrayList<>(List.of(more));
    steps.add(Step.of("wait", "hub", "Wait", it -> it.await(new Wait("nodes", deadline, probe))));
    Progress progress =
        new Progress() {
          @Override
          public void status(Step step, String text) {
            statuses.add(text);
          }
        };
    return Plan.of(steps).run(progress, diagnoser).findings();
  }

  @Test
  void saysWhatItSeesUntilAllIsReadyEvenIfTheDiagnoserHangs() throws InterruptedException {
    AtomicInteger looks = new AtomicInteger();
    Wait.Probe probe =
        () ->
            switch (looks.incrementAndGet()) {
              case 1 -> throw new IOException("refused");
              case 2, 3 -> Sighting.notYet("starting");
              default -> Sighting.READY;
            };

    assertThat(run(LONG, probe, _ -> new LinkedBlockingQueue<List<Cause>>().take())).isEmpty();
    assertThat(statuses)
        .containsExactly(
            "Waiting for nodes", "Waiting for nodes: refused", "Waiting for nodes: starting");
  }

  @Test
  void aLastingCauseEndsIt() throws InterruptedException {
    Wait.Probe hopeless =
        () -> {
          throw new Failure(CAUSE);
        };

    assertThat(run(LONG, NEVER, _ -> List.of(Cause.lasting(CAUSE)))).containsExactly(CAUSE);
    assertThat(run(LONG, hopeless, Diagnoser.NONE)).containsExactly(CAUSE);
  }

  @Test
  void aCauseLastsOnlyOnceTheStepThatCouldMendItIsOver() throws InterruptedException {
    CountDownLatch askedAgain = new CountDownLatch(2);
    Diagnoser diagnoser =
        _ -> {
          askedAgain.countDown();
          return List.of(Cause.lasting(CAUSE, "network", "later"));
        };
    Step network =
        Step.of(
            "network", "hub", "", _ -> assertThat(askedAgain.await(2, TimeUnit.MINUTES)).isTrue());
    Step later = Step.of("later", "hub", "", _ -> {}).after("wait");

    assertThat(run(LONG, NEVER, diagnoser, network, later)).containsExactly(CAUSE);
    assertThat(statuses).contains("Waiting for nodes: 0 of 3 are Ready. No network plugin.");
  }

  @Test
  void theDeadlineNamesTheSuspectsAndTheLastThingSeen() throws InterruptedException {
    assertThat(run(Duration.ZERO, NEVER, _ -> List.of(Cause.passing(CAUSE))))
        .extracting(Finding::message)
        .containsExactly(
            "No network plugin.", "Waited 0 s for nodes. Last seen: 0 of 3 are Ready.");
  }

  @Test
  void aBrokenDiagnoserIsNoCause() throws InterruptedException {
    assertThat(
            run(
                Duration.ZERO,
                NEVER,
                _ -> {
                  throw new IOException("no access");
                }))
        .extracting(Finding::code)
        .containsExactly("wait-deadline");
  }
}
