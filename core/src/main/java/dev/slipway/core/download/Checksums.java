package dev.slipway.core.download;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.json.Json;
import dev.slipway.core.yaml.Yaml;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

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

  /**
   * The digest that a Helm repository's index gives the chart at a URL. An entry's own URL may be
   * relative, and ours may have a relay's host in front, so it is the ends that must agree.
   */
  static Optional<String> findInChartIndex(String index, String url) {
    JsonNode charts;
    try {
      charts = Yaml.parse(index).path("entries");
    } catch (Failure _) {
      // Such as a portal's login page. Its line numbers would help nobody.
      return Optional.empty();
    }
    return charts
        .valueStream()
        .flatMap(Json::items)
        .filter(
            entry ->
                Json.strings(entry.path("urls")).stream()
                    .anyMatch(listed -> url.endsWith("/" + listed.replaceFirst("^https?://", ""))))
        .map(entry -> Json.text(entry.path("digest")).toLowerCase(Locale.ROOT))
        .filter(digest -> digest.matches("\\p{XDigit}{64}"))
        .findFirst();
  }
}
