package dev.slipway.aws.spec;

/**
 * How fast a group's instances are replaced.
 *
 * @param maxSurge a number, or a percentage such as {@code 25%}; so is {@code maxUnavailable}
 */
public record RollingUpdate(String maxSurge, String maxUnavailable, boolean drainAndTerminate) {
  /** How many spare instances a group of this size gets. */
  public int surge(int size) {
    return share(maxSurge, size, 99);
  }

  /** How many may be missing at once: at least one where there is no spare. */
  public int unavailable(int size) {
    int least =
        surge(size) == 0 || (maxUnavailable.endsWith("%") && !maxUnavailable.equals("0%")) ? 1 : 0;
    return Math.max(least, share(maxUnavailable, size, 0));
  }

  private static int share(String amount, int size, int rounding) {
    int number = Integer.parseInt(amount.replace("%", ""));
    return amount.endsWith("%") ? (number * size + rounding) / 100 : number;
  }
}
