package dev.slipway.console.exam;

import java.time.Duration;
import java.util.Collections;
import java.util.List;

/** How long a place is left in peace after an examination, which reads much of it. Pure. */
enum Pace {
  HUB(Duration.ofSeconds(3), Duration.ofSeconds(30), Duration.ofMinutes(1)),
  MEMBER(Duration.ofSeconds(15), Duration.ofMinutes(2), Duration.ofMinutes(15));

  /** So a large or slow cluster spends at most a sixth of its time on an open page. */
  private static final int REST_PER_WORK = 5;

  private final Duration ifUpset;
  private final Duration ifTroubled;
  private final Duration usual;

  Pace(Duration ifUpset, Duration ifTroubled, Duration usual) {
    this.ifUpset = ifUpset;
    this.ifTroubled = ifTroubled;
    this.usual = usual;
  }

  /**
   * The pause after one that took this long.
   *
   * @param upset whether trouble has come or gone there since
   */
  Duration restAfter(Exam exam, Duration took, boolean upset) {
    Duration unlessUpset = exam.foundTrouble() ? ifTroubled : usual;
    return Collections.max(
        List.of(upset ? ifUpset : unlessUpset, took.multipliedBy(REST_PER_WORK)));
  }
}
