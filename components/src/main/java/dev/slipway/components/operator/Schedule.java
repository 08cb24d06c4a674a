package dev.slipway.components.operator;

import static java.util.Objects.requireNonNull;

import dev.slipway.kube.client.ApiException;
import dev.slipway.kube.control.Backoff;
import dev.slipway.kube.control.Outcome;
import dev.slipway.kube.control.WorkQueue;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides when to run, and when to give a run up. Giving up is safe: the next run repairs. */
final class Schedule implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Schedule.class);
  private static final String RUN = "run";
  private static final Duration RESYNC = Duration.ofMinutes(3);
  private static final Backoff RETRIES = new Backoff(Duration.ofSeconds(10), RESYNC);

  /** Lets a burst of deletions, such as an uninstall by hand, come to its end. */
  private static final Duration SETTLING = Duration.ofSeconds(2);

  private static final Duration AT_ONCE = Duration.ofMillis(200);

  private final Runs runs;
  private final WorkQueue<String> queue = new WorkQueue<>("operator");
  private @Nullable Future<?> current;
  private boolean stirred;
  private int failures;

  Schedule(Runs runs) {
    this.runs = runs;
  }

  void start() {
    queue.addAfter(RUN, AT_ONCE);
    queue.start(1, _ -> runOnce());
  }

  synchronized void hear(Watches.News news) {
    if (current != null && news == Watches.News.STIR) {
      stirred = true;
      return;
    }
    // A long wait for one sick component must not keep another from being healed.
    if (current != null && (news == Watches.News.WISH || runs.isOnlyChecking())) {
      current.cancel(true);
    }
    queue.addAfter(RUN, news == Watches.News.WISH ? AT_ONCE : SETTLING);
  }

  private Outcome runOnce() {
    boolean well;
    try (ExecutorService thread = Executors.newVirtualThreadPerTaskExecutor()) {
      Future<Boolean> run = begin(thread);
      try {
        well = run.get();
      } catch (CancellationException _) {
        LOG.info("Starting over, since something has changed.");
        return Outcome.DONE;
      } catch (InterruptedException _) {
        Thread.currentThread().interrupt();
        return Outcome.DONE;
      } catch (ExecutionException e) {
        log(requireNonNull(e.getCause()));
        well = false;
      } finally {
        run.cancel(true);
      }
    } finally {
      end();
    }
    return Outcome.again(pauseAfter(well));
  }

  private synchronized Future<Boolean> begin(ExecutorService thread) {
    Future<Boolean> run = thread.submit(runs::run);
    current = run;
    stirred = false;
    return run;
  }

  private synchronized void end() {
    current = null;
  }

  /** A failed run stirs things up itself, and would otherwise follow itself without end. */
  private synchronized Duration pauseAfter(boolean well) {
    failures = well ? 0 : failures + 1;
    Duration pause = !well ? RETRIES.after(failures) : stirred ? SETTLING : RESYNC;
    return runs.nextRetry().filter(retry -> retry.compareTo(pause) < 0).orElse(pause);
  }

  private static void log(Throwable cause) {
    if (cause instanceof ApiException || cause instanceof InterruptedException) {
      LOG.warn(
          "The run was cut short: {}",
          cause instanceof ApiException ? cause.getMessage() : "it lost the lock");
    } else {
      LOG.error("The run failed", cause);
    }
  }

  @Override
  public void close() {
    queue.close();
  }
}
