package dev.slipway.doctor.view;

import java.time.Instant;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A line that a container wrote.
 *
 * @param time empty where the evidence has none
 */
public record LogLine(Optional<Instant> time, String text) {
  private static final Pattern STAMPED = Pattern.compile("(\\d{4}-\\S+(?:Z|\\d\\d:\\d\\d))(?: |$)");

  static LogLine parse(String line) {
    Matcher stamp = STAMPED.matcher(line);
    Optional<Instant> time = stamp.lookingAt() ? Times.of(stamp.group(1)) : Optional.empty();
    return new LogLine(time, time.isPresent() ? line.substring(stamp.end()) : line);
  }
}
