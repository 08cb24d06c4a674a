package dev.slipway.doctor.view;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Picks from a log what a person would read first. */
public final class LastWords {
  private static final int TAIL = 8;
  private static final Pattern COMPLAINT =
      Pattern.compile(
          "(?i)error|fatal|panic|exception|fail|denied|forbidden|refused|cannot|can't|unable|could not"
              + "|not found|no such|invalid|missing|required|timed? ?out|(?-i:^[EF]\\d{4} )");

  private LastWords() {}

  public static boolean isComplaint(String line) {
    return COMPLAINT.matcher(line).find();
  }

  /** The last complaint, or else the last line. */
  public static Optional<String> of(List<LogLine> log) {
    List<String> latestFirst = log.reversed().stream().map(LogLine::text).toList();
    return latestFirst.stream()
        .filter(LastWords::isComplaint)
        .findFirst()
        .or(() -> latestFirst.stream().findFirst());
  }

  /** The last few different lines. */
  public static List<String> tail(List<LogLine> log) {
    return log.reversed().stream().map(LogLine::text).distinct().limit(TAIL).toList().reversed();
  }
}
