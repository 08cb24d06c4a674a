package dev.slipway.core.plan;

import java.io.IOException;
import java.time.Duration;

/**
 * Something to wait for, by watching it.
 *
 * @param what completes "Waiting for ...", such as "the API server to be ready"
 * @param deadline the last resort, for causes that no diagnoser knows
 */
public record Wait(String what, Duration deadline, Probe probe) {
  /**
   * Looks once at the real thing. A {@link Failure} from it ends the wait; any other exception
   * counts as "not yet", with its message as what was seen.
   */
  @FunctionalInterface
  public interface Probe {
    Sighting look() throws IOException, InterruptedException;
  }

  /**
   * What a probe saw.
   *
   * @param seen a clause such as "2 of 3 nodes are Ready"
   */
  public record Sighting(boolean ready, String seen) {
    public static final Sighting READY = new Sighting(true, "it is ready");

    public static Sighting notYet(String seen) {
      return new Sighting(false, seen);
    }
  }
}
