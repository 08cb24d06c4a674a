package dev.slipway.core.plan;

import dev.slipway.core.finding.Finding;

/** What a running step can do beside its own work. */
public interface StepContext {
  /** Says what the step is doing now, such as how far a download has come. */
  void status(String text);

  /** Adds a finding to the report. After an error the step goes on, but counts as failed. */
  void report(Finding finding);

  /**
   * Returns once the wait's probe sees readiness.
   *
   * @throws Failure as soon as a lasting cause is found, or at the deadline
   */
  void await(Wait wait) throws InterruptedException;
}
