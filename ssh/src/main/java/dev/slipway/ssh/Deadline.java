package dev.slipway.ssh;

import java.time.Duration;

/** A moment to give up at, which a change of the clock does not move. */
record Deadline(long nanoTime) {
  private static final Duration LONGEST = Duration.ofDays(365);

  static Deadline after(Duration time) {
    return new Deadline(
        System.nanoTime() + (time.compareTo(LONGEST) < 0 ? time : LONGEST).toNanos());
  }

  /** Never zero, which many a library takes for "for ever". */
  Duration left() {
    return Duration.ofNanos(Math.max(nanoTime - System.nanoTime(), 1_000_000));
  }
}
