package dev.slipway.ssh;

import java.util.List;
import java.util.regex.Pattern;

/** OpenSSH's patterns, with {@code *}, {@code ?} and a leading {@code !}. */
final class Wildcards {
  private Wildcards() {}

  static boolean occurIn(String pattern) {
    return pattern.contains("*") || pattern.contains("?");
  }

  /** Whether some pattern matches and no negated one does, in any letter case. */
  static boolean match(List<String> patterns, String name) {
    return patterns.stream().anyMatch(pattern -> matches(pattern, name))
        && patterns.stream()
            .noneMatch(pattern -> pattern.startsWith("!") && matches(pattern.substring(1), name));
  }

  private static boolean matches(String pattern, String name) {
    if (!occurIn(pattern)) {
      return pattern.equalsIgnoreCase(name);
    }
    String expression = Pattern.quote(pattern).replace("*", "\\E.*\\Q").replace("?", "\\E.\\Q");
    return Pattern.compile(expression, Pattern.CASE_INSENSITIVE).matcher(name).matches();
  }
}
