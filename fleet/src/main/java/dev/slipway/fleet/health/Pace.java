package dev.slipway.fleet.health;

import java.time.Duration;

/**
 * How closely members are probed.
 *
 * @param period between probes of a member that answers
 * @param retry between probes of one that does not
 * @param timeout how long a member may stay silent in a probe
 * @param patience how long a Ready member may go on failing before it is no longer Ready
 */
record Pace(Duration period, Duration retry, Duration timeout, Duration patience) {
  /** Notices a loss within 15 s, even if connecting takes the client's whole 5 s to fail. */
  static final Pace USUAL =
      new Pace(
          Duration.ofSeconds(2),
          Duration.ofMillis(400),
          Duration.ofSeconds(4),
          Duration.ofSeconds(7));
}
