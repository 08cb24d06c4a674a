package dev.slipway.hosts.preflight;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The lines that {@code survey.sh} prints: a key, a space and a value. Keys may repeat. */
final class SurveyText {
  private final Map<String, List<String>> values = new HashMap<>();

  SurveyText(String text) {
    text.lines()
        .map(line -> line.split(" ", 2))
        .filter(parts -> parts.length == 2)
        .forEach(parts -> values.computeIfAbsent(parts[0], _ -> new ArrayList<>()).add(parts[1]));
  }

  boolean has(String key) {
    return values.containsKey(key);
  }

  List<String> all(String key) {
    return List.copyOf(values.getOrDefault(key, List.of()));
  }

  /** "" if there is none. */
  String first(String key) {
    return all(key).stream().findFirst().orElse("");
  }

  /** 0 if there is none. */
  long number(String key) {
    return first(key).matches("\\d{1,15}") ? Long.parseLong(first(key)) : 0;
  }

  /** The values in which the pattern is found; others are dropped. */
  Stream<Matcher> matching(String key, Pattern pattern) {
    return all(key).stream().map(pattern::matcher).filter(Matcher::find);
  }
}
