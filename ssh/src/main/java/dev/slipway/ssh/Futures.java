package dev.slipway.ssh;

import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.apache.sshd.common.future.SshFuture;

/** Waits for MINA's futures with Java's own interruption, which MINA turns into an IOException. */
final class Futures {
  private Futures() {}

  /** Whether it was done in time. */
  static <T extends SshFuture<T>> boolean awaitDone(T future, Duration timeout)
      throws InterruptedException {
    CountDownLatch done = new CountDownLatch(1);
    future.addListener(_ -> done.countDown());
    return done.await(timeout.toNanos(), TimeUnit.NANOSECONDS);
  }
}
