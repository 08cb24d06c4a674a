package dev.slipway.core.plan;

/** Hears how a plan is getting on. Calls come from many threads, but one at a time. */
public interface Progress {
  Progress SILENT = new Progress() {};

  /** Comes first. */
  default void planned(Plan plan) {}

  default void started(Step step) {}

  /** What a running step does or waits for now. It comes only when the text changes. */
  default void status(Step step, String text) {}

  /** Comes once for each step, skipped ones too, and is the last word on it. */
  default void ended(StepResult result) {}
}
