package dev.slipway.core.plan;

import static java.util.Objects.requireNonNull;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Carries out one wait. The probe and the diagnoser each get a thread, so that a slow diagnosis
 * does not hold up good news and neither can outlast the deadline by hanging.
 */
final class Waiter {
  private static final Logger LOG = LoggerFactory.getLogger(Waiter.class);
  private static final long SHORTEST_PAUSE_MILLIS = 25;
  private static final long LONGEST_PAUSE_MILLIS = 2_000;
  private static final long DIAGNOSIS_PAUSE_MILLIS = 1_000;

  /** How long past its deadline a wait lasts if it has not had a first look and diagnosis yet. */
  private static final Duration GRACE = Duration.ofSeconds(30);

  private final Wait wait;
  private final Step step;
  private final Diagnoser diagnoser;
  private final Supplier<Set<String>> stepsToCome;
  private final Consumer<String> status;

  /** The findings that end the wait; none if it ends well. Only the first verdict counts. */
  private final AtomicReference<@Nullable List<Finding>> verdict = new AtomicReference<>();

  private final CountDownLatch over = new CountDownLatch(1);
  private final CountDownLatch looked = new CountDownLatch(1);
  private final CountDownLatch informed = new CountDownLatch(1);
  private volatile String seen = "";
  private volatile List<Finding> suspects = List.of();

  Waiter(
      Wait wait,
      Step step,
      Diagnoser diagnoser,
      Supplier<Set<String>> stepsToCome,
      Consumer<String> status) {
    this.wait = wait;
    this.step = step;
    this.diagnoser = diagnoser;
    this.stepsToCome = stepsToCome;
    this.status = status;
  }

  void await() throws InterruptedException {
    show();
    List<Thread> threads =
        List.of(Thread.startVirtualThread(this::probe), Thread.startVirtualThread(this::diagnose));
    try {
      if (!over.await(wait.deadline().toMillis(), TimeUnit.MILLISECONDS)) {
        informed.await(GRACE.toSeconds(), TimeUnit.SECONDS);
        end(Stream.concat(suspects.stream(), Stream.of(overdue())).toList());
      }
    } finally {
      end(List.of());
      threads.forEach(Thread::interrupt);
    }
    List<Finding> findings = requireNonNull(verdict.get());
    if (!findings.isEmpty()) {
      throw new Failure(findings);
    }
  }

  private void probe() {
    long start = System.nanoTime();
    try {
      long pause;
      do {
        look();
        looked.countDown();
        // Pausing for a twentieth of the time so far bounds both the delay and the load.
        long waited = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start);
        pause = Math.clamp(waited / 20, SHORTEST_PAUSE_MILLIS, LONGEST_PAUSE_MILLIS);
      } while (!over.await(pause, TimeUnit.MILLISECONDS));
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }

  private void look() throws InterruptedException {
    try {
      Wait.Sighting sighting = wait.probe().look();
      seen = sighting.seen();
      if (sighting.ready()) {
        end(List.of());
      }
    } catch (Failure failure) {
      end(failure.findings());
    } catch (IOException | RuntimeException e) {
      seen = Objects.toString(e.getMessage(), e.getClass().getSimpleName());
    }
    show();
  }

  private void diagnose() {
    try {
      looked.await();
      while (over.getCount() > 0) {
        ask();
        informed.countDown();
        over.await(DIAGNOSIS_PAUSE_MILLIS, TimeUnit.MILLISECONDS);
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }

  private void ask() throws InterruptedException {
    // Taken first: a step that ends during the diagnosis may have mended what that saw.
    Set<String> toCome = stepsToCome.get();
    try {
      List<Diagnoser.Cause> causes = diagnoser.diagnose(step);
      suspects = causes.stream().map(Diagnoser.Cause::finding).toList();
      List<Finding> hopeless =
          causes.stream()
              .filter(cause -> cause.lasting() && Collections.disjoint(cause.mendedBy(), toCome))
              .map(Diagnoser.Cause::finding)
              .toList();
      if (!hopeless.isEmpty()) {
        end(hopeless);
      }
      show();
    } catch (IOException | RuntimeException e) {
      LOG.debug("No diagnosis for {}", step.id(), e);
    }
  }

  private synchronized void show() {
    if (over.getCount() > 0) {
      String suspect = suspects.stream().findFirst().map(it -> ". " + it.message()).orElse("");
      status.accept("Waiting for " + wait.what() + (seen.isEmpty() ? "" : ": " + seen) + suspect);
    }
  }

  private synchronized void end(List<Finding> findings) {
    verdict.compareAndSet(null, findings);
    over.countDown();
    informed.countDown();
  }

  private Finding overdue() {
    return Finding.error(
        "wait-deadline",
        step.subject(),
        "Waited %s s for %s. Last seen: %s."
            .formatted(
                wait.deadline().toSeconds(), wait.what(), seen.isEmpty() ? "no answer" : seen),
        "Mend that, then run the same command again. On a slow machine the rerun alone may do.");
  }
}
