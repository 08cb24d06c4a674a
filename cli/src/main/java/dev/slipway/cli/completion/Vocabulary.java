package dev.slipway.cli.completion;

import dev.slipway.cli.karmadactl.KarmadactlCommand;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Reads from the commands themselves which words each takes. */
final class Vocabulary {
  /** The labels of values that may be paths, though their type is text. */
  private static final Set<String> FILE_LABELS = Set.of("FILE", "BUNDLE", "BACKUP", "PLACE");

  private final SortedMap<String, List<Word>> words = new TreeMap<>();

  private Vocabulary() {}

  /** By the names that lead to each command, as in {@code slipway fleet why}. */
  static SortedMap<String, List<Word>> of(CommandSpec root) {
    Vocabulary vocabulary = new Vocabulary();
    vocabulary.add(root);
    return vocabulary.words;
  }

  private void add(CommandSpec command) {
    if (command.userObject() instanceof KarmadactlCommand) {
      addKarmadactl(command);
      return;
    }
    List<Word> own = new ArrayList<>();
    for (CommandSpec next : commandsOf(command)) {
      own.add(Word.command(next.name(), next.name(), summary(next.usageMessage().description())));
      Stream.of(next.aliases()).forEach(alias -> own.add(Word.command(alias, next.name(), "")));
      add(next);
    }
    for (OptionSpec option : command.options()) {
      String description = option.hidden() ? "" : summary(option.description());
      Stream.of(option.names())
          .forEach(name -> own.add(new Word(name, valueOf(option), description)));
    }
    own.add(new Word(Word.ARGUMENT, argumentOf(command), ""));
    words.put(command.qualifiedName(), own);
  }

  /** It reads its line itself, so picocli knows none of its words. */
  private void addKarmadactl(CommandSpec command) {
    KarmadactlCommand.successors(command.root())
        .forEach(
            (before, next) -> {
              List<Word> own = new ArrayList<>();
              next.forEach(
                  word ->
                      own.add(
                          word.startsWith("-")
                              ? new Word(word, Word.NOTHING, "As in karmadactl")
                              : Word.command(word, word, "As in karmadactl")));
              own.add(
                  new Word(Word.ARGUMENT, next.contains("--help") ? Word.FILE : Word.NOTHING, ""));
              words.put(command.qualifiedName() + before, own);
            });
  }

  private static List<CommandSpec> commandsOf(CommandSpec group) {
    return group.subcommands().values().stream()
        .map(command -> command.getCommandSpec())
        .filter(command -> !command.usageMessage().hidden())
        .distinct()
        .toList();
  }

  private static String argumentOf(CommandSpec command) {
    if (command.helpCommand()) {
      return commandsOf(command.parent()).stream()
          .map(CommandSpec::name)
          .collect(Collectors.joining(" "));
    }
    if (command.name().equals("kubectl")) {
      return Word.FILE;
    }
    return command.positionalParameters().stream()
        .map(Vocabulary::valueOf)
        .findFirst()
        .orElse(Word.NOTHING);
  }

  private static String valueOf(ArgSpec argument) {
    String label = argument.paramLabel();
    if (argument.isOption() && argument.typeInfo().isBoolean()) {
      return Word.NOTHING;
    }
    if (argument.completionCandidates() != null) {
      String choices = String.join(" ", argument.completionCandidates());
      return argument.auxiliaryTypes()[0].isEnum() ? choices.toLowerCase(Locale.ROOT) : choices;
    }
    if (label.matches("[a-z-]+(\\|[a-z-]+)+")) {
      return label.replace('|', ' ');
    }
    if (label.equals("FOLDER")) {
      return Word.FOLDER;
    }
    if (!isPath(argument)) {
      return Word.TEXT;
    }
    return argument.arity().max() > 1 ? Word.FILES : Word.FILE;
  }

  private static boolean isPath(ArgSpec argument) {
    return argument.auxiliaryTypes()[0] == Path.class
        || FILE_LABELS.contains(argument.paramLabel())
        || (argument instanceof OptionSpec option && option.longestName().equals("--filename"));
  }

  /** The first sentence, without its full stop. */
  private static String summary(String... description) {
    String sentence =
        String.join(" ", description)
            .replace("%%", "%")
            .replaceAll("(%n|\\s)+", " ")
            .replaceFirst("\\.( .*)?$", "");
    return sentence.isEmpty() ? "No description" : sentence;
  }
}
