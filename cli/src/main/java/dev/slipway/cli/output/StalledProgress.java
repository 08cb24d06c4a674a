package dev.slipway.cli.output;

import dev.slipway.core.plan.Progress;
import dev.slipway.core.plan.Step;
import java.time.Duration;
import java.util.function.Consumer;

/** For a run that only verifies: silent, unless a check goes on for long. */
public final class StalledProgress implements Progress {
  private static final Duration PATIENCE = Duration.ofSeconds(3);

  private final Consumer<String> print;
  private final long start = System.nanoTime();

  public StalledProgress(Consumer<String> print) {
    this.print = print;
  }

  @Override
  public void status(Step step, String text) {
    if (System.nanoTime() - start > PATIENCE.toNanos()) {
      print.accept(step.subject() + ": " + text);
    }
  }
}
