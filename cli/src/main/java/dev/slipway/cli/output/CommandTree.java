package dev.slipway.cli.output;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ScopeType;

/**
 * Picocli's model of the commands. To read all of them by reflection takes longer than most take to
 * run, so a command line gets only the branch that its first words name.
 */
public final class CommandTree {
  private CommandTree() {}

  /** All commands, given any of them. A running command's own tree may lack the others. */
  public static CommandSpec around(CommandSpec command) {
    return new CommandLine(command.root().userObject()).getCommandSpec();
  }

  /** Enough of the tree to parse these words exactly as all of it would. */
  static CommandLine towards(CommandGroup root, List<String> words) {
    return branch(root, root.getClass(), words);
  }

  private static CommandLine branch(Object command, Class<?> type, List<String> words) {
    Optional<Class<?>> next =
        words.isEmpty() || !onlyLeadsOn(type) ? Optional.empty() : named(type, words.getFirst());
    if (next.isEmpty()) {
      return new CommandLine(command);
    }
    // The group's own options would have come before the next word, so it needs none.
    Command group = type.getAnnotation(Command.class);
    CommandSpec bare =
        CommandSpec.wrapWithoutInspection(command).name(group.name()).aliases(group.aliases());
    bare.versionProvider(
        () -> CommandLine.defaultFactory().create(group.versionProvider()).getVersion());
    return new CommandLine(bare)
        .addSubcommand(branch(next.get(), next.get(), words.subList(1, words.size())));
  }

  /** Whether it is a group whose commands inherit nothing from it. */
  private static boolean onlyLeadsOn(Class<?> type) {
    Command command = type.getAnnotation(Command.class);
    return CommandGroup.class.isAssignableFrom(type)
        && command != null
        && command.scope() == ScopeType.LOCAL
        && Stream.of(type.getDeclaredFields())
            .map(field -> field.getAnnotation(CommandLine.Option.class))
            .allMatch(option -> option == null || option.scope() == ScopeType.LOCAL);
  }

  /** Not {@code help}, which shows its siblings. */
  private static Optional<Class<?>> named(Class<?> group, String word) {
    for (Class<?> type : group.getAnnotation(Command.class).subcommands()) {
      Command command = type.getAnnotation(Command.class);
      if (command.name().equals(word) || List.of(command.aliases()).contains(word)) {
        return command.helpCommand() ? Optional.empty() : Optional.of(type);
      }
    }
    return Optional.empty();
  }
}
