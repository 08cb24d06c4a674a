package dev.slipway.aws.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.text.Prose;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A lock among operators, held by rewriting one object conditionally. Another takes it once it has
 * seen it unchanged for its whole term, so no two clocks are ever compared. A holder that cannot
 * renew it stops its work well before then.
 */
public final class StoreLock {
  private static final Logger LOG = LoggerFactory.getLogger(StoreLock.class);
  private static final Duration TERM = Duration.ofSeconds(40);
  private static final int LOOKS_A_TERM = 10;

  /** What is done under the lock. It is interrupted if the lock is lost. */
  @FunctionalInterface
  public interface Work {
    void run() throws InterruptedException;
  }

  private final Store store;
  private final String key;
  private final Duration term;
  private final CountDownLatch over = new CountDownLatch(1);
  private volatile Holder self;
  private volatile String version = "";
  private volatile long renewed;
  private volatile boolean lost;

  StoreLock(Store store, String key, String purpose, Duration term) {
    this.store = store;
    this.key = key;
    this.term = term;
    self = Holder.thisProcess(purpose, term);
  }

  /**
   * Does the work under the lock. Fails with {@code state-locked} if a living process has it, and
   * with {@code lock-lost} if it could not be kept.
   *
   * @param purpose shown to whoever finds it taken, such as {@code slipway apply}
   * @param notes hears of a wait for a lock that may be abandoned
   */
  public static void holding(
      Store store, String key, String purpose, Consumer<String> notes, Work work)
      throws InterruptedException {
    new StoreLock(store, key, purpose, TERM).around(notes, work);
  }

  void around(Consumer<String> notes, Work work) throws InterruptedException {
    acquire(notes);
    Thread worker = Thread.currentThread();
    // The watchman has a thread of its own, since a call may hang for longer than the term.
    Thread renewer = Thread.startVirtualThread(() -> every(this::renew));
    Thread watchman = Thread.startVirtualThread(() -> every(() -> watch(worker)));
    try {
      work.run();
    } catch (InterruptedException | Failure e) {
      if (!lost) {
        throw e;
      }
    } finally {
      release(List.of(renewer, watchman));
    }
    if (lost) {
      throw new Failure(
          Finding.error(
              "lock-lost",
              store.url().locate(key),
              "The lock could not be renewed, so the work was stopped before another run could begin.",
              "Check the way to the store, then run the same command again."));
    }
  }

  private void acquire(Consumer<String> notes) throws InterruptedException {
    String firstSeen = "";
    long since = 0;
    while (true) {
      Store.Stored found = store.get(key).orElse(null);
      if (found == null) {
        if (write(() -> store.create(key, self.text()))) {
          return;
        }
        continue;
      }
      Holder other = Holder.FORMAT.decode(found.text().getBytes(UTF_8), store.url().locate(key));
      boolean unchanged = found.version().equals(firstSeen);
      if (other.isDead()
          || (unchanged
              && System.nanoTime() - since > TimeUnit.MILLISECONDS.toNanos(other.termMillis()))) {
        if (write(() -> store.replace(key, found.version(), self.text()))) {
          return;
        }
      } else if (firstSeen.isEmpty()) {
        firstSeen = found.version();
        since = System.nanoTime();
        notes.accept(
            "Locked by %s. Watching for up to %s whether that still runs."
                .formatted(other.who(), Prose.span(Duration.ofMillis(other.termMillis()))));
      } else if (!unchanged) {
        throw taken(other);
      }
      var _ = over.await(Math.min(1000, term.toMillis() / LOOKS_A_TERM), TimeUnit.MILLISECONDS);
    }
  }

  private boolean write(Supplier<Optional<String>> conditionally) {
    long began = System.nanoTime();
    Optional<String> written = conditionally.get();
    if (written.isPresent()) {
      version = written.get();
      renewed = began;
    }
    return written.isPresent();
  }

  private void renew() {
    try {
      self = self.renewed();
      if (!write(() -> store.replace(key, version, self.text()))) {
        // An earlier renewal that seemed to fail may have arrived.
        Optional<Store.Stored> own =
            store.get(key).filter(found -> found.text().contains(self.nonce()));
        own.ifPresentOrElse(
            found -> version = found.version(), () -> renewed = System.nanoTime() - term.toNanos());
      }
    } catch (Failure e) {
      LOG.info("Could not renew the lock {}: {}", key, e.getMessage());
    }
  }

  private void watch(Thread worker) {
    if (System.nanoTime() - renewed > term.toNanos() * 3 / 4) {
      lost = true;
      over.countDown();
      worker.interrupt();
    }
  }

  private void every(Runnable work) {
    try {
      while (!over.await(term.toNanos() / LOOKS_A_TERM, TimeUnit.NANOSECONDS)) {
        work.run();
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }

  /** Hands it back even after an interrupt, so that the next need not wait out the term. */
  private void release(List<Thread> threads) {
    over.countDown();
    boolean interrupted = false;
    for (Thread thread : threads) {
      while (thread.isAlive()) {
        try {
          thread.join();
        } catch (InterruptedException _) {
          interrupted = true;
        }
      }
    }
    interrupted |= Thread.interrupted();
    try {
      store.delete(key, version);
    } catch (Failure e) {
      LOG.info("The lock {} is left to run out: {}", key, e.getMessage());
    }
    if (interrupted && !lost) {
      Thread.currentThread().interrupt();
    }
  }

  private Failure taken(Holder other) {
    return new Failure(
        Finding.error(
            "state-locked",
            store.url().locate(key),
            "The cluster is being changed by " + other.who() + ".",
            "Wait for that to finish, or stop it. Its lock ends at most %s later."
                .formatted(Prose.span(Duration.ofMillis(other.termMillis())))));
  }
}
