package dev.slipway.doctor.gather;

import java.time.Duration;

/**
 * How much one look at a cluster may cost.
 *
 * @param silence how long the server may leave one call unanswered
 * @param objects the time for the kinds that every diagnosis needs
 * @param extras the time for logs, and as much again for custom resources
 * @param logs how many are read at most
 * @param thorough whether to read other namespaces, custom resources and healthy pods' logs
 */
record Limits(Duration silence, Duration objects, Duration extras, int logs, boolean thorough) {
  static final Limits THOROUGH =
      new Limits(Duration.ofSeconds(15), Duration.ofMinutes(2), Duration.ofSeconds(8), 300, true);
  static final Limits GLANCE =
      new Limits(Duration.ofSeconds(5), Duration.ofSeconds(10), Duration.ofSeconds(3), 24, false);
}
