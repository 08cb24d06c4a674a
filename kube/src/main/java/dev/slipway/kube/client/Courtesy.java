package dev.slipway.kube.client;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/**
 * Lets a loop that never waits give way now and then. For one thread.
 *
 * <p>Nothing preempts a virtual thread, and its core runs all the threads that it starts or wakes
 * before any that a socket or a timer has woken. So a long run of such work would hold up every
 * answer, and the renewal of a lease. A yield stays on that core; a timed pause leaves it.
 */
public final class Courtesy {
  private static final int STEPS = 16;
  private static final Duration PAUSE = Duration.ofNanos(50_000);

  private int steps;

  /** Counts a step, and says whether it is time to {@link #giveWay}. */
  public boolean isDue() {
    return ++steps % STEPS == 0;
  }

  public void giveWay() {
    LockSupport.parkNanos(PAUSE.toNanos());
  }
}
