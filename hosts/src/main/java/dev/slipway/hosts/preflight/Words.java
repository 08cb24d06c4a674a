package dev.slipway.hosts.preflight;

import java.util.List;
import java.util.Locale;

/** Lists and sizes, for sentences. */
final class Words {
  static final long MIB = 1L << 20;
  static final long GIB = 1L << 30;
  private static final int LONGEST_LIST = 6;

  private Words() {}

  /** Such as "a, b and c". A long list ends with how many more there are. */
  static String list(List<String> items) {
    int size = items.size();
    if (size <= 1) {
      return String.join("", items);
    }
    int head = Math.min(size, LONGEST_LIST) - 1;
    return String.join(", ", items.subList(0, head))
        + " and "
        + (size > LONGEST_LIST ? (size - head) + " more" : items.getLast());
  }

  static String size(long bytes) {
    return bytes < 2 * GIB
        ? bytes / MIB + " MiB"
        : String.format(Locale.ROOT, "%.1f GiB", (double) bytes / GIB);
  }
}
