package dev.slipway.doctor.gather;

import dev.slipway.doctor.gather.secrets.Scrubber;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** Cuts a container's output down to what is kept of it. */
final class LogTail {
  static final int LINES = 80;

  private static final int LONGEST_LINE = 2000;
  private static final int LONGEST = 24 << 10;

  /** What a kubelet, or kubectl in a dump, writes where a log should be. */
  private static final List<String> EXCUSES =
      List.of(
          "unable to retrieve container logs",
          "failed to try resolving symlinks",
          "Request log error:");

  private LogTail() {}

  /** The last lines, without secrets. */
  static String of(String output, Scrubber scrubber) {
    if (isExcuse(output)) {
      return "";
    }
    Deque<String> kept = new ArrayDeque<>();
    int length = 0;
    for (String line : output.lines().filter(it -> !isExcuse(it)).toList().reversed()) {
      if (kept.size() == LINES || length > LONGEST) {
        break;
      }
      kept.addFirst(shortened(line) + "\n");
      length += kept.getFirst().length();
    }
    return scrubber.scrub(String.join("", kept));
  }

  private static boolean isExcuse(String text) {
    return EXCUSES.stream().anyMatch(text::startsWith);
  }

  /** Cuts between words, so that no half of a secret is left that could not be told. */
  private static String shortened(String line) {
    if (line.length() <= LONGEST_LINE) {
      return line;
    }
    int end =
        Math.max(line.lastIndexOf(' ', LONGEST_LINE), line.lastIndexOf("\",", LONGEST_LINE) + 1);
    return line.substring(0, end) + " ...";
  }
}
