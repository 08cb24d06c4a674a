package dev.slipway.components.engine;

import dev.slipway.core.plan.StepContext;
import dev.slipway.core.plan.Wait;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Runs Helm inside a wait, so that the doctor can end one that hangs on a hook. */
final class Background {
  interface Work {
    void run() throws InterruptedException;
  }

  private Background() {}

  /** The work has ended, or been stopped, when this returns or throws. */
  static void await(StepContext step, String what, Work work) throws InterruptedException {
    try (ExecutorService thread = Executors.newVirtualThreadPerTaskExecutor()) {
      Future<?> running =
          thread.submit(
              () -> {
                work.run();
                return what;
              });
      try {
        step.await(
            new Wait(what, Installer.DEADLINE, () -> new Wait.Sighting(running.isDone(), "")));
        running.get();
      } catch (ExecutionException e) {
        throw e.getCause() instanceof RuntimeException failure
            ? failure
            : new IllegalStateException(e);
      } finally {
        thread.shutdownNow();
      }
    }
  }
}
