package dev.slipway.fleet.dispatch;

import dev.slipway.kube.control.Haste;
import dev.slipway.kube.control.Pace;
import java.time.Duration;

/**
 * How many calls one member gets at once, by its answers. A distant member answers as fast with
 * many under way as with few, and gets more. One that pushes back, or whose answers grow slow, gets
 * fewer.
 */
final class Throttle implements Pace {
  static final int AT_FIRST = 8;
  static final int MOST = 32;

  private static final Duration SLOW = Duration.ofSeconds(1);

  private double limit = AT_FIRST;
  private boolean wanted;

  /** The member's answer when it is not busy. It creeps up, since a route may grow longer. */
  private double bestNanos = Double.MAX_VALUE;

  /** The answers to calls that were under way at the last cut, which are no news. */
  private int foreseen;

  @Override
  public synchronized boolean admits(Backlog backlog) {
    boolean room = backlog.running() < limit();
    wanted |= !room;
    // One call that hangs must not hold up an edit of something else.
    return room || (backlog.haste() == Haste.URGENT && backlog.running() < limit() + 1);
  }

  synchronized int limit() {
    return (int) limit;
  }

  /**
   * Takes in one call.
   *
   * @param status 0 if there was no answer
   */
  synchronized void answered(int status, Duration took) {
    boolean pushedBack = status == 0 || status == 429 || status == 503 || status == 504;
    boolean accepted = status >= 200 && status < 300;
    if (accepted) {
      bestNanos = Math.min(bestNanos * 1.001, (double) took.toNanos());
    }
    if (foreseen > 0) {
      foreseen--;
    } else if (pushedBack
        || (accepted && took.compareTo(SLOW) > 0 && took.toNanos() > 4 * bestNanos)) {
      foreseen = limit() - 1;
      limit = Math.max(1, limit / 2);
    } else if (limit < AT_FIRST || (wanted && took.toNanos() < 2 * bestNanos)) {
      limit = Math.min(MOST, limit + 1 / limit);
      wanted = false;
    }
  }
}
