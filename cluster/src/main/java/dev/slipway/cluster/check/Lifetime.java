package dev.slipway.cluster.check;

import java.util.List;

/**
 * The releases that have a feature gate or a flag.
 *
 * @param locked from when a gate can have only its {@code lockedValue}
 */
record Lifetime(When added, When removed, When locked, boolean lockedValue) {

  /** The minor release in which something happened, which may be known only to lie between two. */
  record When(int earliest, int latest) {
    private static final When ALWAYS = new When(0, 0);
    private static final When NEVER = new When(Integer.MAX_VALUE, Integer.MAX_VALUE);

    /** Takes {@code 25}, {@code 26-29}, or {@code -} for the default. */
    private static When parse(String text, When otherwise) {
      if (text.equals("-")) {
        return otherwise;
      }
      String[] ends = text.split("-", -1);
      return new When(Integer.parseInt(ends[0]), Integer.parseInt(ends[ends.length - 1]));
    }

    boolean surelyBy(int minor) {
      return minor >= latest;
    }

    boolean perhapsBy(int minor) {
      return minor >= earliest;
    }

    /** To follow a verb: "in 1.25". */
    @Override
    public String toString() {
      if (earliest == latest) {
        return "in 1." + latest;
      }
      return earliest == 0
          ? "in 1.%d or earlier".formatted(latest)
          : "between 1.%d and 1.%d".formatted(earliest, latest);
    }
  }

  /** From a table's columns after the name: added, removed, and perhaps locked and its value. */
  static Lifetime parse(List<String> columns) {
    boolean locks = columns.size() > 2;
    return new Lifetime(
        When.parse(columns.get(0), When.ALWAYS),
        When.parse(columns.get(1), When.NEVER),
        locks ? When.parse(columns.get(2), When.NEVER) : When.NEVER,
        locks && Boolean.parseBoolean(columns.get(3)));
  }

  boolean perhapsIn(int minor) {
    return added.perhapsBy(minor) && !removed.surelyBy(minor);
  }
}
