package dev.slipway.fleet.join;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import java.util.regex.Pattern;

/** The names that a cluster can have. */
public final class Names {
  private static final int LONGEST = 48;
  private static final Pattern DNS_LABEL = Pattern.compile("[a-z0-9]([-a-z0-9]*[a-z0-9])?");

  private Names() {}

  /** Throws a {@link Failure} unless a cluster can be called this. */
  public static void check(String name) {
    if (name.length() > LONGEST || !DNS_LABEL.matcher(name).matches()) {
      throw new Failure(
          Finding.error(
              "cluster-name-invalid",
              name,
              "A cluster cannot be called \"" + name + "\".",
              "Use at most "
                  + LONGEST
                  + " lower-case letters, digits and hyphens, with no hyphen first or last."));
    }
  }
}
