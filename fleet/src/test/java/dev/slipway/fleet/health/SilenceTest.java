package dev.slipway.fleet.health;

import static dev.slipway.fleet.health.Silence.State.BROKEN;
import static dev.slipway.fleet.health.Silence.State.TOO_LONG;
import static dev.slipway.fleet.health.Silence.State.UNSURE;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SilenceTest {
  private final Silence silence = new Silence();
  private long second;

  @Test
  void aLeaseThatIsMerelyThereProvesNothing() {
    assertThat(looks("7", 10)).containsOnly(UNSURE);
    assertThat(looks("7", 1)).containsExactly(TOO_LONG);
  }

  @Test
  void anAgentIsGivenUpTenSecondsAfterItsLastRenewalAndBackWithItsNext() {
    looks("1", 1);
    assertThat(looks("2", 10)).containsOnly(BROKEN);
    assertThat(looks("2", 1)).containsExactly(TOO_LONG);
    assertThat(looks("3", 1)).containsExactly(BROKEN);
  }

  @Test
  void theTimeInWhichTheHubWasAwayDoesNotCount() {
    looks("1", 1);
    looks("2", 9);
    silence.interrupt();
    second += 600;
    assertThat(looks("2", 7)).containsOnly(UNSURE);
  }

  @Test
  void norDoesTheTimeInWhichItsProcessStoodStill() {
    looks("1", 1);
    looks("2", 2);
    second += 600;
    assertThat(looks("2", 5)).containsOnly(BROKEN);
  }

  @Test
  void aDeletedLeaseIsNoRenewal() {
    looks("1", 10);
    assertThat(looks("", 1)).containsExactly(TOO_LONG);
  }

  private List<Silence.State> looks(String version, int count) {
    return IntStream.range(0, count)
        .mapToObj(_ -> silence.look(version, Duration.ofSeconds(second++).toNanos()))
        .toList();
  }
}
