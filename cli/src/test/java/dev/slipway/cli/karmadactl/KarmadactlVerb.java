package dev.slipway.cli.karmadactl;

import java.util.List;

/**
 * A command of {@code slipway karmadactl}, for tests outside this package.
 *
 * @param target the command that takes all other options
 */
public record KarmadactlVerb(List<String> words, List<String> flags, List<String> target) {
  public static List<KarmadactlVerb> all() {
    return Verbs.ALL.stream()
        .map(
            verb ->
                new KarmadactlVerb(
                    List.of(verb.name().split(" ")),
                    verb.allFlags().stream().flatMap(flag -> flag.spellings().stream()).toList(),
                    verb.target()))
        .toList();
  }
}
