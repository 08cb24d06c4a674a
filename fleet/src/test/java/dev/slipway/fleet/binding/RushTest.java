package dev.slipway.fleet.binding;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.kube.control.Haste;
import dev.slipway.kube.control.Pace;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class RushTest {
  private long nanos;
  private final Rush rush = new Rush(() -> nanos);

  private void steps(int count, Duration apart) {
    for (int i = 0; i < count; i++) {
      nanos += apart.toNanos();
      rush.step();
    }
  }

  private boolean admits(int running, Haste haste, Duration waited) {
    return rush.admits(new Pace.Backlog(running, haste, waited));
  }

  @Test
  void aFewWorkloadsAndASlowMembersBacklogAreNoRush() {
    steps(Rush.STEPS - 1, Duration.ZERO);
    assertThat(rush.isOn()).isFalse();

    nanos += Rush.WINDOW.toNanos();
    steps(1000, Duration.ofMillis(100));
    assertThat(admits(3, Haste.ROUTINE, Duration.ZERO)).isTrue();
  }

  @Test
  void recordsWaitUntilItIsOverOrTheirPatienceIs() {
    steps(100, Duration.ofMillis(10));
    assertThat(admits(0, Haste.PROMPT, Rush.PATIENCE)).isFalse();
    assertThat(admits(5, Haste.ROUTINE, Rush.PATIENCE.plusMillis(1))).isTrue();

    nanos += Rush.WINDOW.toNanos();
    assertThat(admits(0, Haste.ROUTINE, Duration.ZERO)).isTrue();
  }

  @Test
  void thoseOfEditsGoOnOneAtATime() {
    steps(100, Duration.ofMillis(10));

    assertThat(admits(0, Haste.URGENT, Duration.ZERO)).isTrue();
    assertThat(admits(1, Haste.URGENT, Duration.ZERO)).isFalse();
  }
}
