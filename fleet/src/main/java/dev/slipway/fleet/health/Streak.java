package dev.slipway.fleet.health;

import java.time.Duration;
import java.util.OptionalLong;

/** Tells a lost probe from a lost member. */
final class Streak {
  private final Duration patience;
  private OptionalLong failingSince = OptionalLong.empty();

  Streak(Duration patience) {
    this.patience = patience;
  }

  void passed() {
    failingSince = OptionalLong.empty();
  }

  /** Whether failures have gone on for too long. A single one never has, however slow it was. */
  boolean failed(long startedNanos, long endedNanos) {
    if (failingSince.isEmpty()) {
      failingSince = OptionalLong.of(startedNanos);
      return false;
    }
    return endedNanos - failingSince.getAsLong() >= patience.toNanos();
  }
}
