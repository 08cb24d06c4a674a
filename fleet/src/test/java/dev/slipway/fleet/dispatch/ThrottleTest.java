package dev.slipway.fleet.dispatch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.kube.control.Haste;
import dev.slipway.kube.control.Pace;
import java.time.Duration;
import java.util.function.IntFunction;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class ThrottleTest {
  private record Answer(int status, long millis) {}

  /** Keeps a member as busy as the throttle allows, and returns the limit that it ends at. */
  private static int drive(Throttle throttle, int calls, IntFunction<Answer> member) {
    for (int i = 0; i < calls; i++) {
      int running = throttle.limit();
      assertThat(running).isBetween(1, Throttle.MOST);
      assertThat(throttle.admits(new Pace.Backlog(running, Haste.ROUTINE, Duration.ZERO)))
          .isFalse();
      Answer answer = member.apply(running);
      throttle.answered(answer.status, Duration.ofMillis(answer.millis));
    }
    return throttle.limit();
  }

  @Test
  void aDistantMemberGetsMany() {
    assertThat(drive(new Throttle(), 1000, _ -> new Answer(200, 150))).isEqualTo(Throttle.MOST);
  }

  @Test
  void aMemberThatOnlyQueuesThemGetsNoMore() {
    Throttle throttle = new Throttle();
    throttle.answered(200, Duration.ofMillis(5));

    assertThat(drive(throttle, 1000, running -> new Answer(200, 5L * running)))
        .isEqualTo(Throttle.AT_FIRST);
  }

  @Test
  void callsThatComeOneByOneEarnNothing() {
    Throttle throttle = new Throttle();
    for (int i = 0; i < 1000; i++) {
      throttle.answered(200, Duration.ofMillis(5));
    }
    assertThat(throttle.limit()).isEqualTo(Throttle.AT_FIRST);
  }

  @Test
  void theFailuresOfOneMomentHalveItOnce() {
    assertThat(drive(new Throttle(), Throttle.AT_FIRST, _ -> new Answer(429, 1)))
        .isEqualTo(Throttle.AT_FIRST / 2);
  }

  @Test
  void aSilentMemberGetsOneAndRecovers() {
    Throttle throttle = new Throttle();

    assertThat(drive(throttle, 50, _ -> new Answer(0, 30_000))).isEqualTo(1);
    assertThat(drive(throttle, 50, _ -> new Answer(200, 10)))
        .isGreaterThanOrEqualTo(Throttle.AT_FIRST);
  }

  @Test
  void oneObjectThatAWebhookRefusesSlowlyCostsTheOthersNothing() {
    Throttle throttle = new Throttle();
    throttle.answered(200, Duration.ofMillis(5));

    assertThat(drive(throttle, 50, _ -> new Answer(500, 10_000))).isEqualTo(Throttle.AT_FIRST);
  }

  @Property(seed = "10", tries = 30)
  void itStaysNearWhatAMemberAccepts(@ForAll @IntRange(min = 1, max = 30) int accepted) {
    int limit =
        drive(new Throttle(), 2000, running -> new Answer(running > accepted ? 429 : 200, 20));

    assertThat(limit).isBetween(accepted / 2, accepted + 1);
  }
}
