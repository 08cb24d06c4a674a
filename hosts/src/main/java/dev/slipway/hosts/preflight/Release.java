package dev.slipway.hosts.preflight;

import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The first two numbers of a kernel's or a distribution's release. */
record Release(int major, int minor) {
  private static final Pattern NUMBERS = Pattern.compile("(\\d{1,6})(?:\\.(\\d{1,6}))?");

  /** False if either is not known, since a guess must raise no alarm. */
  static boolean isOlder(String release, String than) {
    return parse(release).flatMap(own -> parse(than).map(own::isBefore)).orElse(false);
  }

  private static Optional<Release> parse(String text) {
    Matcher numbers = NUMBERS.matcher(text);
    return numbers.lookingAt()
        ? Optional.of(
            new Release(
                Integer.parseInt(numbers.group(1)),
                Integer.parseInt(Objects.toString(numbers.group(2), "0"))))
        : Optional.empty();
  }

  private boolean isBefore(Release other) {
    return major < other.major || (major == other.major && minor < other.minor);
  }
}
