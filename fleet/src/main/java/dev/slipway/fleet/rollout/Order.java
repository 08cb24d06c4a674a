package dev.slipway.fleet.rollout;

import java.util.List;

/** What a user tells a rollout to do. */
public sealed interface Order {
  /** Ends the wait that it is in: at a gate, in a soak, or for members that are away. */
  record Promote() implements Order {}

  /** Goes on without some of the clusters that it waits for, whatever their state. */
  record Skip(List<String> clusters) implements Order {}

  /** Gives the revision to all clusters at once. */
  record Finish() implements Order {}

  /** Starts again with a revision that was rolled back. */
  record Retry() implements Order {}

  /** Rolls back, or returns to the revision before once the rollout is complete. */
  record Undo() implements Order {}
}
