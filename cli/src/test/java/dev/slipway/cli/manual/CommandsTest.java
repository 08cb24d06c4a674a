package dev.slipway.cli.manual;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.cli.karmadactl.KarmadactlVerb;
import dev.slipway.cli.output.CommandGroup;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine.Model.CommandSpec;

/** The manual against the real command line. */
class CommandsTest {
  private static final List<CommandSpec> COMMANDS = Synopsis.tree(Synopsis.SLIPWAY).toList();
  private static final Pattern CALL =
      Pattern.compile("(?:^|\\$ |[(;] ?|=\\S+ )(?:\\S*/)?slipway (.*)");

  /** What a page shows as a mistake, or as another program's. */
  private static final Set<String> NOT_SLIPWAYS =
      Set.of(
          "felet",
          "--as",
          "--audit-log-path",
          "--audit-policy-file",
          "--cascade=orphan",
          "--feature-gates",
          "--output-directory",
          "-Dslipway.seed=N");

  @Test
  void everyLineThatCallsSlipwayHasItsCommandsAndOptions() throws IOException {
    List<String> wrong = new ArrayList<>();
    for (Page page : Page.all()) {
      Stream.concat(page.blockLines().stream(), page.codeSpans().stream())
          .map(CALL::matcher)
          .filter(Matcher::find)
          .map(call -> call.group(1))
          .filter(line -> !NOT_SLIPWAYS.contains(line) && !fits(line, Synopsis.SLIPWAY))
          .forEach(line -> wrong.add(page + ": " + line));
    }

    assertThat(wrong).isEmpty();
  }

  /** Prose leaves out the first words, as in {@code promote --retry}, or all of them. */
  @Test
  void everyCommandAndOptionInProseIsSomeCommands() throws IOException {
    List<String> wrong = new ArrayList<>();
    for (Page page : Page.all()) {
      for (String span : page.codeSpans()) {
        String first = span.split(" ", 2)[0];
        boolean ours =
            Synopsis.isOption(first)
                || COMMANDS.stream().skip(1).anyMatch(command -> command.name().equals(first));
        if (ours && !NOT_SLIPWAYS.contains(span) && !isSomeCommands(span, first)) {
          wrong.add(page + ": " + span);
        }
      }
    }

    assertThat(wrong).isEmpty();
  }

  private static boolean isSomeCommands(String span, String first) {
    if (Synopsis.isOption(first)) {
      return KarmadactlVerb.all().stream().anyMatch(verb -> verb.flags().contains(span))
          || COMMANDS.stream()
              .filter(command -> !command.name().matches("kubectl|karmadactl"))
              .anyMatch(command -> fits(span, command));
    }
    return COMMANDS.stream()
            .filter(command -> command.subcommands().containsKey(first))
            .anyMatch(command -> fits(span, command))
        || fits("karmadactl " + span, Synopsis.SLIPWAY);
  }

  @Test
  void everyVisibleCommandHasARow() {
    List<String> documented = new ArrayList<>(List.of("slipway help"));
    documented.addAll(rows("docs/commands.md", ""));
    documented.addAll(rows("docs/kubekey.md", "kk "));
    documented.addAll(rows("docs/kops.md", "kops "));

    assertThat(
            COMMANDS.stream()
                .filter(
                    command ->
                        !(command.userObject() instanceof CommandGroup) && isVisible(command))
                .map(CommandSpec::qualifiedName)
                .filter(name -> !documented.contains(name)))
        .isEmpty();
  }

  private static List<String> rows(String page, String prefix) {
    List<String> names = new ArrayList<>();
    for (var row : Page.at(page).rowsUnder("Command")) {
      for (String line : Page.codeIn(row.getFirstChild())) {
        List<CommandSpec> named = Synopsis.of(prefix + line).commandsBelow(Synopsis.SLIPWAY);
        assertThat(named).as("the commands of `%s` in %s", line, page).isNotEmpty();
        named.forEach(command -> names.add(command.qualifiedName()));
      }
    }
    return names;
  }

  private static boolean isVisible(CommandSpec command) {
    return command == null || (!command.usageMessage().hidden() && isVisible(command.parent()));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "upp",
        "up --member 3",
        "up [--bare] [--naked]",
        "fleet token create|revoke",
        "fleet why -z",
        "karmadactl join --nonsense",
        "karmadactl nonsense"
      })
  void aWrongLineIsNoticed(String line) {
    assertThat(fits(line, Synopsis.SLIPWAY)).isFalse();
  }

  private static boolean fits(String line, CommandSpec command) {
    return !Synopsis.of(line).commandsBelow(command).isEmpty();
  }
}
