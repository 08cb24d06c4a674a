package dev.slipway.kube.control;

import java.time.Duration;

/** How a reconciliation ended. To fail, throw: the key then comes back after a growing pause. */
public sealed interface Outcome {
  Outcome DONE = new Done();

  static Outcome again(Duration after) {
    return new Again(after);
  }

  /** Nothing is left to do until something changes. */
  record Done() implements Outcome {}

  /** Something depends on time alone, so look again then at the latest. */
  record Again(Duration after) implements Outcome {}
}
