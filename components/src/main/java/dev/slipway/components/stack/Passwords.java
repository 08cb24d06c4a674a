package dev.slipway.components.stack;

import dev.slipway.core.text.Secret;

/**
 * Passwords that nobody chose. Each is made once for a cluster, and stays the same from then on.
 */
@FunctionalInterface
public interface Passwords {
  /** Strong enough for any chart: both cases, a digit and a sign, and safe in a URL and in YAML. */
  Secret named(String name);
}
