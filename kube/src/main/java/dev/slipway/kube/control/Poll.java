package dev.slipway.kube.control;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** Short waits whose running out is an answer, not a failure. */
public final class Poll {
  private static final Backoff PAUSES = new Backoff(Duration.ofMillis(10), Duration.ofMillis(200));

  private Poll() {}

  /** The first answer, or none if the time runs out or the thread is interrupted. */
  public static <T> Optional<T> until(Duration limit, Supplier<Optional<T>> look) {
    long started = System.nanoTime();
    for (int looks = 1; ; looks++) {
      Optional<T> answer = look.get();
      if (answer.isPresent()
          || System.nanoTime() - started > limit.toNanos()
          || Thread.currentThread().isInterrupted()) {
        return answer;
      }
      LockSupport.parkNanos(PAUSES.after(looks).toNanos());
    }
  }

  public static boolean holds(Duration limit, BooleanSupplier condition) {
    return until(limit, () -> Optional.of(condition.getAsBoolean()).filter(held -> held))
        .isPresent();
  }
}
