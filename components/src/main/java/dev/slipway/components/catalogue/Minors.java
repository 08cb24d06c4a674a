package dev.slipway.components.catalogue;

import dev.slipway.cluster.spec.Version;
import dev.slipway.core.yaml.Field;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The Kubernetes releases from 1.first to 1.last. */
public record Minors(int first, int last) {
  /** What the built-in entries cover. */
  public static final Minors COVERED = new Minors(24, 36);

  static final Minors ANY = new Minors(0, 999);

  private static final Pattern RANGE =
      Pattern.compile("1\\.(\\d{1,3})(?: *- *1\\.(\\d{1,3})|(\\+))?");

  /** Reads 1.24, 1.24-1.26 or 1.27+, and reports anything else at the field. */
  static Minors parse(String text, Field field) {
    Matcher range = RANGE.matcher(text);
    if (range.matches()) {
      int first = Integer.parseInt(range.group(1));
      int last = range.group(2) == null ? first : Integer.parseInt(range.group(2));
      if (first <= last) {
        return new Minors(first, range.group(3) == null ? last : ANY.last);
      }
    }
    field.error(
        "bad-value",
        "This is not a range of Kubernetes versions.",
        "Write it as 1.24, 1.24-1.26 or 1.27+.");
    return ANY;
  }

  /** How many releases lie between the range and a version; 0 if it is inside. */
  int distance(Version version) {
    return Math.max(0, Math.max(first - version.minor(), version.minor() - last));
  }

  boolean overlaps(Minors other) {
    return first <= other.last && other.first <= last;
  }

  public Version oldest() {
    return new Version(1, first, 0);
  }

  @Override
  public String toString() {
    if (last == ANY.last) {
      return "1." + first + "+";
    }
    return first == last ? "1." + first : "1." + first + "-1." + last;
  }
}
