package dev.slipway.console.exam;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.core.finding.Finding;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class PaceTest {
  private static final Duration QUICK = Duration.ofMillis(100);
  private static final Exam TROUBLED =
      new Exam(
          Instant.EPOCH,
          false,
          "",
          List.of(
              Exam.Cause.of(Finding.error("code", "it", "Bad.", "Mend it."), List.of(), List.of())),
          "",
          List.of());

  @ParameterizedTest
  @EnumSource
  void looksSoonerWhereThereIsTroubleAndSoonestWhereThereIsNews(Pace pace) {
    assertThat(pace.restAfter(TROUBLED, QUICK, false))
        .isLessThan(pace.restAfter(Exam.NONE, QUICK, false))
        .isGreaterThan(pace.restAfter(Exam.NONE, QUICK, true));
  }

  @ParameterizedTest
  @EnumSource
  void leavesASlowClusterInPeaceWhateverHappens(Pace pace) {
    assertThat(pace.restAfter(TROUBLED, Duration.ofMinutes(1), true))
        .isEqualTo(Duration.ofMinutes(5));
  }
}
