package dev.slipway.cli.manual;

import dev.slipway.cli.Main;
import dev.slipway.cli.karmadactl.KarmadactlVerb;
import dev.slipway.cli.output.CommandGroup;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

/**
 * A command line as a page writes it, perhaps in part: with {@code [options]}, {@code a|b} and
 * PLACEHOLDERS. What follows a redirection, a comment or a pipe is not its own.
 */
record Synopsis(List<String> words) {
  static final CommandSpec SLIPWAY = new CommandLine(new Main()).getCommandSpec();

  static Synopsis of(String text) {
    String own = text.replaceFirst(" (#|<|>|--( |$)|&&|\\| [^-]).*", "");
    return new Synopsis(List.of(own.replaceAll("[\\[\\]]", " ").strip().split(" +")));
  }

  /** The command and all below it. */
  static Stream<CommandSpec> tree(CommandSpec command) {
    return Stream.concat(
        Stream.of(command),
        command.subcommands().values().stream()
            .distinct()
            .map(CommandLine::getCommandSpec)
            .flatMap(Synopsis::tree));
  }

  /** The commands that it names below this one. Empty if a command or an option does not exist. */
  List<CommandSpec> commandsBelow(CommandSpec command) {
    if (words.isEmpty() || command.name().equals("kubectl")) {
      return List.of(command);
    }
    if (command.name().equals("karmadactl")) {
      return isKarmadactls() ? List.of(command) : List.of();
    }
    String word = words.getFirst();
    Synopsis rest = new Synopsis(words.subList(1, words.size()));
    List<String> choices = List.of(word.split("\\|", -1));
    if (command.subcommands().keySet().containsAll(choices)) {
      List<List<CommandSpec>> each =
          choices.stream()
              .map(name -> rest.commandsBelow(command.subcommands().get(name).getCommandSpec()))
              .toList();
      return each.contains(List.of()) ? List.of() : each.stream().flatMap(List::stream).toList();
    }
    boolean unknown =
        isOption(word)
            ? !has(command, word)
            : command.userObject() instanceof CommandGroup && word.matches("[a-z][a-z|-]*");
    return unknown ? List.of() : rest.commandsBelow(command);
  }

  /** Short options may be joined, as in {@code -it}. */
  private static boolean has(CommandSpec command, String option) {
    String name = option.replaceFirst("=.*", "");
    return name.startsWith("--")
        ? command.optionsMap().containsKey(name)
        : command.optionsMap().containsKey(name.substring(0, 2));
  }

  static boolean isOption(String word) {
    return word.matches("--?[a-zA-Z].*");
  }

  /** karmadactl reads its own line, and passes on the options that it does not know. */
  private boolean isKarmadactls() {
    return words.getFirst().matches("[A-Z.]+")
        || KarmadactlVerb.all().stream()
            .filter(verb -> Collections.indexOfSubList(words, verb.words()) == 0)
            .map(
                verb ->
                    Stream.concat(
                        verb.target().stream(),
                        words.stream()
                            .filter(word -> isOption(word) && !verb.flags().contains(word))))
            .anyMatch(line -> !new Synopsis(line.toList()).commandsBelow(SLIPWAY).isEmpty());
  }
}
