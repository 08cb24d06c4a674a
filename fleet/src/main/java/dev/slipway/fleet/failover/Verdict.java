package dev.slipway.fleet.failover;

import dev.slipway.fleet.binding.Moves;
import dev.slipway.fleet.place.Decision;
import java.time.Instant;
import java.util.List;

/** What one kind of move comes to. */
public sealed interface Verdict {
  Verdict SETTLED = new Settled();

  /** There is no reason to move. */
  record Settled() implements Verdict {}

  /** There will be one at that time, unless something changes. */
  record Later(Instant at) implements Verdict {}

  /**
   * There is a reason, and nowhere to go.
   *
   * @param why a clause
   * @param covered whether every cluster that could have the workload has it already
   */
  record Stay(List<String> on, String why, boolean covered) implements Verdict {}

  /**
   * The workload moves.
   *
   * @param evictions the clusters that it is put off
   * @param moves what to remember
   * @param message a sentence for an Event
   */
  record Move(Decision.Placed to, List<Notice> evictions, Moves moves, String message)
      implements Verdict {}
}
