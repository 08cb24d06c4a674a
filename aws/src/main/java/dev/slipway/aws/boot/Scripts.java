package dev.slipway.aws.boot;

import dev.slipway.cluster.recipe.Sh;
import dev.slipway.core.text.Resources;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The shell files of this package, and their settings. */
final class Scripts {
  private Scripts() {}

  static String named(String... names) {
    return Stream.of(names)
        .map(name -> Resources.text(Scripts.class, name))
        .collect(Collectors.joining("\n"));
  }

  /** Without comments, for user data, where room is short. */
  static String bare(String... names) {
    return named(names).replaceAll("(?m)^ *(#.*)?\n", "");
  }

  static String set(String variable, String value) {
    return variable + "=" + Sh.quote(value);
  }
}
