package dev.slipway.fleet.rollout;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the last decision came to. Its words stay the same while nothing happens, since they are
 * stored.
 *
 * @param stage "" where the stages do not matter
 * @param waitingFor the clusters that hold it up
 * @param due when time alone will change it
 */
public record Standing(
    Phase phase, String stage, List<String> waitingFor, String message, @Nullable Instant due) {
  static Standing of(Phase phase, String message) {
    return new Standing(phase, "", List.of(), message, null);
  }
}
