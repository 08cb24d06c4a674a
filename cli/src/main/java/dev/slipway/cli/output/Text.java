package dev.slipway.cli.output;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Text for a terminal. Much of it comes from servers and files, and must not steer the terminal.
 */
final class Text {
  /** Controls other than tab and newline, and the marks that reorder a line. */
  private static final Pattern STEERING =
      Pattern.compile("[\\p{Cc}\\x{202a}-\\x{202e}\\x{2066}-\\x{2069}&&[^\\t\\n]]");

  private Text() {}

  /** Spells out every character that could steer a terminal. */
  static String harmless(String text) {
    return harmlessJson(text.replace("\r\n", "\n"));
  }

  /** The spelling is JSON's own, so a document keeps its meaning. */
  static String harmlessJson(String text) {
    return STEERING
        .matcher(text)
        .replaceAll(found -> "\\\\u%04x".formatted((int) found.group().charAt(0)));
  }

  static String oneLine(String text) {
    return harmless(text).replace('\n', ' ').replace('\t', ' ');
  }

  /** Another program's message, with a capital and a full stop. */
  static String sentence(String message) {
    String text = message.strip();
    if (text.isEmpty()) {
      return "No reason was given.";
    }
    String first = text.split("\\s", 2)[0];
    // A name, a path or a URL keeps its spelling.
    String start =
        first.matches("[a-z]+")
            ? text.substring(0, 1).toUpperCase(Locale.ROOT)
            : text.substring(0, 1);
    return start + text.substring(1) + (text.endsWith(".") || text.endsWith("?") ? "" : ".");
  }

  static List<String> table(List<String> headings, List<List<String>> rows) {
    List<List<String>> cells =
        Stream.concat(Stream.of(headings), rows.stream())
            .map(row -> row.stream().map(Text::oneLine).toList())
            .toList();
    Map<Integer, Integer> widths = new HashMap<>();
    for (List<String> row : cells) {
      for (int i = 0; i < row.size(); i++) {
        widths.merge(i, row.get(i).length(), Math::max);
      }
    }
    return cells.stream()
        .map(
            row ->
                IntStream.range(0, row.size())
                    .mapToObj(
                        i ->
                            row.get(i)
                                + " ".repeat(widths.getOrDefault(i, 0) - row.get(i).length()))
                    .collect(Collectors.joining("   "))
                    .stripTrailing())
        .toList();
  }
}
