package dev.slipway.kube.control;

import java.time.Duration;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Ends the threads of a loop. */
final class Threads {
  private static final Logger LOG = LoggerFactory.getLogger(Threads.class);
  private static final Duration PATIENCE = Duration.ofSeconds(10);

  private Threads() {}

  static void stop(List<Thread> threads) {
    List<Thread> others =
        threads.stream().filter(thread -> !thread.equals(Thread.currentThread())).toList();
    others.forEach(Thread::interrupt);
    try {
      for (Thread thread : others) {
        if (!thread.join(PATIENCE)) {
          LOG.warn("{} has not ended", thread.getName());
        }
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }
}
