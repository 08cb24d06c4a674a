package dev.slipway.core.download;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads published SHA-256 files: a bare hash, one {@code HASH NAME} line, or many. */
final class Checksums {
  private static final Pattern LINE =
      Pattern.compile("(?<hash>\\p{XDigit}{64})(\\s+\\*?(.*/)?(?<name>[^/]+))?");

  private Checksums() {}

  /** The file's hash in lower case. Lines of any other shape, such as a signature, are skipped. */
  static Optional<String> find(String published, String fileName) {
    List<Matcher> lines =
        published.lines().map(line -> LINE.matcher(line.strip())).filter(Matcher::matches).toList();
    return lines.stream()
        .filter(
            line ->
                line.group("name") == null
                    ? lines.size() == 1
                    : line.group("name").equals(fileName))
        .findFirst()
        .map(line -> line.group("hash").toLowerCase(Locale.ROOT));
  }
}
