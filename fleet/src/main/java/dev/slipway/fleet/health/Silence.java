package dev.slipway.fleet.health;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How long an agent has been silent while it could have been heard. Only the hub's own stopwatch
 * counts, and only between looks that the hub's API server has answered.
 */
final class Silence {
  /** Five renewals. With a look each second, a loss is noticed within 15 s. */
  static final Duration LIMIT = Duration.ofSeconds(10);

  /** A longer gap between looks means that the hub was held up, and then the agent may be too. */
  private static final Duration LONGEST_GAP = Duration.ofSeconds(3);

  enum State {
    /** It has renewed its Lease lately. */
    BROKEN,
    UNSURE,
    TOO_LONG
  }

  private @Nullable String version;
  private long lookedNanos;
  private long silentNanos;
  private boolean heard;

  /** The hub did not answer, so it has not answered the agent either. */
  void interrupt() {
    silentNanos = 0;
    heard = false;
  }

  /**
   * Takes in one look.
   *
   * @param seen the version of the Lease; "" if there is none
   */
  State look(String seen, long nanos) {
    if (version != null && !seen.isEmpty() && !seen.equals(version)) {
      heard = true;
      silentNanos = 0;
    } else if (version != null) {
      silentNanos += Math.min(nanos - lookedNanos, LONGEST_GAP.toNanos());
    }
    version = seen;
    lookedNanos = nanos;
    if (silentNanos >= LIMIT.toNanos()) {
      return State.TOO_LONG;
    }
    return heard ? State.BROKEN : State.UNSURE;
  }
}
