package dev.slipway.fleet.binding;

import dev.slipway.kube.control.Haste;
import dev.slipway.kube.control.Pace;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.LongSupplier;

/**
 * Whether workloads are on their way to members in numbers. What merely keeps the hub's records
 * then waits, and leaves its API server to those. It counts progress and not backlog, so a member
 * that is slow or away holds up nobody's status.
 */
public final class Rush implements Pace {
  /** No record waits longer for a rush to end. */
  static final Duration PATIENCE = Duration.ofMinutes(1);

  /** A rush is this many steps within the window. */
  static final int STEPS = 16;

  static final Duration WINDOW = Duration.ofMillis(500);

  private final LongSupplier nanos;
  private final Deque<Long> latest = new ArrayDeque<>();

  Rush(LongSupplier nanos) {
    this.nanos = nanos;
  }

  /** A workload has been posted, or has reached one member. */
  synchronized void step() {
    latest.addLast(nanos.getAsLong());
    if (latest.size() > STEPS) {
      latest.removeFirst();
    }
  }

  public synchronized boolean isOn() {
    return latest.size() == STEPS && nanos.getAsLong() - latest.getFirst() < WINDOW.toNanos();
  }

  /** Whoever has edited a workload watches its status, so those go on one at a time. */
  @Override
  public boolean admits(Backlog backlog) {
    return !isOn()
        || (backlog.haste() == Haste.URGENT && backlog.running() == 0)
        || backlog.longestWait().compareTo(PATIENCE) > 0;
  }
}
