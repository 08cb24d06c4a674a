package dev.slipway.hosts.build;

import dev.slipway.core.finding.Finding;
import dev.slipway.core.plan.Diagnoser;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Reads the last words of programs that have ended. */
final class Crashes {
  /** Said of settings, which no restart changes. */
  private static final Pattern REFUSES_SETTINGS =
      Pattern.compile(
          "unknown flag|flag provided but not defined|invalid argument \"|invalid value|unrecognized feature gate|cannot set feature gate"
              + "|failed to (load|validate|parse) kubelet (config|flag)|invalid configuration|is unknown|should be between|must be (greater|less|one of|a )|unknown authorization mode|is not a valid",
          Pattern.CASE_INSENSITIVE);

  private Crashes() {}

  /**
   * The causes in what {@code crashes.sh} printed.
   *
   * @param changes the steps that may yet give the host other settings
   */
  static List<Diagnoser.Cause> in(String host, String output, String... changes) {
    List<Diagnoser.Cause> causes = new ArrayList<>();
    for (String section : output.split("(?m)^== ")) {
      List<String> lines = section.lines().toList();
      if (lines.size() > 1) {
        String program = lines.getFirst();
        List<String> words = lines.subList(1, lines.size());
        causes.add(
            words.stream()
                .filter(REFUSES_SETTINGS.asPredicate())
                .findFirst()
                .map(
                    line ->
                        Diagnoser.Cause.lasting(
                            Finding.error(
                                    "settings-refused",
                                    host,
                                    "%s on %s refuses its settings: %s"
                                        .formatted(program, host, line),
                                    "Correct that in the file, and apply it again.")
                                .withEvidence(words),
                            changes))
                .orElseGet(
                    () ->
                        Diagnoser.Cause.passing(
                            Finding.error(
                                    "program-ends",
                                    host,
                                    "%s on %s has ended.".formatted(program, host),
                                    "Mend what its last lines show, then run the same command again.")
                                .withEvidence(words))));
      }
    }
    return causes;
  }
}
