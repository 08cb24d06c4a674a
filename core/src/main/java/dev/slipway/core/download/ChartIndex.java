package dev.slipway.core.download;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.json.Json;
import dev.slipway.core.text.Prose;
import dev.slipway.core.yaml.Yaml;
import java.net.URI;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Reads a Helm repository's {@code index.yaml}. */
final class ChartIndex {
  /** Where Helm begins the list of one chart's versions. */
  private static final Pattern CHART = Pattern.compile("(?m)^(?=  [\\w.-]+:\\r?\\n  - )");

  private ChartIndex() {}

  /**
   * The digest of the chart at a URL. An entry's own URL may be relative, and ours may have a
   * relay's host in front, so it is the ends that must agree.
   */
  static Optional<String> digest(String index, String url) {
    return versions(index, url.substring(url.lastIndexOf('/') + 1))
        .filter(
            entry ->
                Json.strings(entry.path("urls")).stream()
                    .anyMatch(
                        listed -> url.endsWith("/" + listed.replaceFirst("^https?://|^\\./", ""))))
        .map(entry -> Json.text(entry.path("digest")).toLowerCase(Locale.ROOT))
        .filter(digest -> digest.matches("\\p{XDigit}{64}"))
        .findFirst();
  }

  /** An index lists the newest version first. */
  static Artifact find(String index, String repository, String name, String version) {
    List<JsonNode> listed =
        versions(index, name).filter(entry -> Json.text(entry.path("name")).equals(name)).toList();
    String url =
        listed.stream()
            .filter(
                entry ->
                    version.isEmpty()
                        ? !versionOf(entry).contains("-")
                        : versionOf(entry).equals(version.replaceFirst("^v", "")))
            .flatMap(entry -> Json.strings(entry.path("urls")).stream())
            .findFirst()
            .orElseThrow(
                () ->
                    unknown(
                        repository,
                        listed.isEmpty()
                            ? "lists no chart " + name
                            : "has %s in the versions %s, but not in %s"
                                .formatted(
                                    name,
                                    Prose.list(listed.stream().map(ChartIndex::versionOf).toList()),
                                    version.isEmpty() ? "a finished release" : version)));
    try {
      return Artifact.chart(URI.create(repository + "/").resolve(url).toString(), repository);
    } catch (IllegalArgumentException _) {
      throw unknown(repository, "lists " + name + " at " + url + ", which is no plain https URL");
    }
  }

  private static String versionOf(JsonNode entry) {
    return entry.path("version").asString("").replaceFirst("^v", "");
  }

  /** An index can run to tens of megabytes, so only the charts that mention a word are parsed. */
  private static Stream<JsonNode> versions(String index, String word) {
    String[] parts = CHART.split(index);
    Stream<String> texts =
        parts.length == 1
            ? Stream.of(index)
            : Stream.of(parts)
                .skip(1)
                .filter(part -> part.contains(word))
                .map("entries:\n"::concat);
    return texts.flatMap(ChartIndex::charts).flatMap(Json::items);
  }

  private static Stream<JsonNode> charts(String text) {
    try {
      return Yaml.parse(text).path("entries").valueStream();
    } catch (Failure _) {
      // Such as a portal's login page. Its line numbers would help nobody.
      return Stream.empty();
    }
  }

  private static Failure unknown(String repository, String how) {
    return new Failure(
        Finding.error(
            "chart-unknown",
            repository,
            "The repository " + repository + " " + how + ".",
            "Check the chart's name and version, and that any mirror holds them."));
  }
}
