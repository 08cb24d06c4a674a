package dev.slipway.core.plan;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import java.util.List;

/** How every step of a plan ended, in the plan's order. */
public record Report(List<StepResult> results) {
  public Report {
    results = List.copyOf(results);
  }

  public boolean succeeded() {
    return results.stream().allMatch(result -> result.state() == StepResult.State.DONE);
  }

  /** Those of all steps. A cause that stopped several steps comes once. */
  public List<Finding> findings() {
    return results.stream().flatMap(result -> result.findings().stream()).distinct().toList();
  }

  /** Throws all findings as one {@link Failure}, unless every step succeeded. */
  public void throwIfFailed() {
    if (!succeeded()) {
      throw new Failure(findings());
    }
  }
}
