package dev.slipway.core.plan;

import dev.slipway.core.finding.Finding;
import java.time.Duration;
import java.util.List;

/** How a step ended. A skipped one never started, since something that it needs failed. */
public record StepResult(Step step, State state, Duration took, List<Finding> findings) {
  public enum State {
    DONE,
    FAILED,
    SKIPPED
  }

  public StepResult {
    findings = List.copyOf(findings);
  }
}
