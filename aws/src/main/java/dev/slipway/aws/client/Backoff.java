package dev.slipway.aws.client;

import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.retries.api.BackoffStrategy;
import software.amazon.awssdk.retries.api.RetryStrategy;

/**
 * How long to hold back a call that failed for a passing reason. AWS throttles an account and not a
 * caller, so throttled calls queue behind each other, whichever thread and client they are from.
 */
final class Backoff {
  private static final int ATTEMPTS = 13;
  private static final Duration FIRST_PAUSE = Duration.ofMillis(40);
  private static final long LONGEST_PAUSE_MILLIS = 20_000;

  private long queueEnd = System.nanoTime();

  RetryStrategy strategy() {
    return AwsRetryStrategy.standardRetryStrategy().toBuilder()
        .maxAttempts(ATTEMPTS)
        .circuitBreakerEnabled(false)
        .backoffStrategy(BackoffStrategy.exponentialDelay(FIRST_PAUSE, Duration.ofSeconds(1)))
        .throttlingBackoffStrategy(attempt -> throttled(attempt, System.nanoTime()))
        .build();
  }

  /** A call's own pause doubles with each attempt, and it goes no sooner than its turn. */
  synchronized Duration throttled(int attempt, long now) {
    long most =
        Math.min(LONGEST_PAUSE_MILLIS, FIRST_PAUSE.toMillis() << Math.clamp(attempt - 2, 0, 20));
    Duration own = Duration.ofMillis(ThreadLocalRandom.current().nextLong(most / 2, most + 1));
    Duration turn = Duration.ofNanos(Math.max(0, queueEnd - now)).plus(FIRST_PAUSE);
    queueEnd = now + turn.toNanos();
    return own.compareTo(turn) > 0 ? own : turn;
  }
}
