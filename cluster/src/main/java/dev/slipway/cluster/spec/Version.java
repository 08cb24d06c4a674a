package dev.slipway.cluster.spec;

import java.util.Comparator;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A release number such as 1.34.3.
 *
 * @param preRelease such as {@code rc.1}; "" for a final release
 */
public record Version(int major, int minor, int patch, String preRelease)
    implements Comparable<Version> {
  private static final Pattern FORM = Pattern.compile("v?(\\d{1,4})\\.(\\d{1,4})\\.(\\d{1,4})");
  private static final Pattern PRE_RELEASE = Pattern.compile("(.+)-((?:alpha|beta|rc)\\.\\d)");
  private static final Comparator<Version> ORDER =
      Comparator.comparingInt(Version::major)
          .thenComparingInt(Version::minor)
          .thenComparingInt(Version::patch)
          .thenComparing(version -> version.preRelease.isEmpty())
          .thenComparing(Version::preRelease);

  public Version(int major, int minor, int patch) {
    this(major, minor, patch, "");
  }

  /** Takes only what Kubernetes publishes before a release, such as v1.36.0-rc.1. */
  public static Optional<Version> parsePreRelease(String text) {
    Matcher parts = PRE_RELEASE.matcher(text);
    return parts.matches()
        ? parse(parts.group(1)).map(it -> new Version(it.major, it.minor, it.patch, parts.group(2)))
        : Optional.empty();
  }

  /** The final release that this is, or leads to. */
  public Version release() {
    return new Version(major, minor, patch);
  }

  /** Takes it with or without a leading "v". */
  public static Optional<Version> parse(String text) {
    Matcher parts = FORM.matcher(text);
    return parts.matches()
        ? Optional.of(
            new Version(
                Integer.parseInt(parts.group(1)),
                Integer.parseInt(parts.group(2)),
                Integer.parseInt(parts.group(3))))
        : Optional.empty();
  }

  public boolean atLeast(int otherMajor, int otherMinor) {
    return release().compareTo(new Version(otherMajor, otherMinor, 0)) >= 0;
  }

  @Override
  public int compareTo(Version other) {
    return ORDER.compare(this, other);
  }

  /** Without the "v". */
  @Override
  public String toString() {
    return major + "." + minor + "." + patch + (preRelease.isEmpty() ? "" : "-" + preRelease);
  }
}
