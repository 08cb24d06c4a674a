package dev.slipway.cli.karmadactl;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Help;
import picocli.CommandLine.Model.CommandSpec;

/**
 * The help and the completions, made from the table of commands.
 *
 * @param slipway Slipway's own tree of commands
 */
record Manual(CommandSpec slipway) {

  String overview(String group) {
    return "Usage: karmadactl COMMAND [FLAG]...\nkarmadactl's spelling of the commands for a fleet.\n"
        + columns(Verbs.under(group).stream().map(verb -> Map.entry(verb.name(), verb.summary())));
  }

  String help(Verb verb) {
    String own =
        "Usage: karmadactl " + verb.name() + " ...\n" + verb.summary() + "\n" + flags(verb.flags());
    if (verb.isKubectls()) {
      return own + "All other arguments are kubectl's.\n";
    }
    return own
        + target(verb)
            .map(
                command ->
                    "\nAll else goes to Slipway's own command.\n"
                        + command.commandLine().getUsageMessage(Help.Ansi.OFF))
            .orElse("");
  }

  static String flags(List<Flag> flags) {
    return columns(
        flags.stream()
            .map(
                flag ->
                    Map.entry(String.join(", ", flag.spellings().reversed()), flag.explanation())));
  }

  /** Every spelling that a command takes, but for kubectl's own. */
  SortedSet<String> spellings(Verb verb) {
    SortedSet<String> all = new TreeSet<>();
    verb.flags().forEach(flag -> all.addAll(flag.spellings()));
    target(verb).filter(_ -> !verb.isKubectls()).stream()
        .flatMap(command -> command.options().stream())
        .filter(option -> !option.hidden())
        .forEach(option -> all.addAll(List.of(option.names())));
    all.add("--help");
    return all;
  }

  String completion(String shell) {
    return switch (shell) {
      case "bash" -> bash();
      case "zsh" -> "autoload -U +X bashcompinit && bashcompinit\n" + bash();
      case "fish" -> fish();
      default -> throw new Words.Malformed("Name one shell: bash, zsh or fish");
    };
  }

  /** What may follow the words of a command or a group, by those words with a space before each. */
  SortedMap<String, SortedSet<String>> successors() {
    SortedMap<String, SortedSet<String>> next = new TreeMap<>();
    for (Verb verb : Verbs.ALL) {
      String before = "";
      for (String word : verb.name().split(" ")) {
        next.computeIfAbsent(before, _ -> new TreeSet<>()).add(word);
        before += " " + word;
      }
      next.put(before, spellings(verb));
    }
    return next;
  }

  private String bash() {
    SortedMap<String, SortedSet<String>> next = successors();
    return """
      _karmadactl() {
        local word= command= words=
        for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
          case "$command $word" in %s) command="$command $word" ;; esac
        done
        case "$command" in
      %s  esac
        COMPREPLY=($(compgen -W "$words" -- "${COMP_WORDS[COMP_CWORD]}"))
      }
      complete -o default -F _karmadactl karmadactl
      """
        .formatted(
            next.keySet().stream()
                .filter(words -> !words.isEmpty())
                .map(words -> "'" + words + "'")
                .collect(Collectors.joining("|")),
            next.entrySet().stream()
                .map(
                    entry ->
                        "    '%s') words='%s' ;;\n"
                            .formatted(entry.getKey(), String.join(" ", entry.getValue())))
                .collect(Collectors.joining()));
  }

  private String fish() {
    StringBuilder script = new StringBuilder();
    successors()
        .forEach(
            (words, next) -> {
              String when =
                  words.isEmpty()
                      ? "__fish_use_subcommand"
                      : words
                          .replace(" ", "; and __fish_seen_subcommand_from ")
                          .substring("; and ".length());
              script.append(
                  "complete -c karmadactl -n '%s' -a '%s'\n"
                      .formatted(when, String.join(" ", next)));
            });
    return script.toString();
  }

  private Optional<CommandSpec> target(Verb verb) {
    Optional<CommandSpec> command = Optional.of(slipway).filter(_ -> !verb.target().isEmpty());
    for (String word : verb.target()) {
      command =
          command.map(parent -> parent.subcommands().get(word)).map(CommandLine::getCommandSpec);
    }
    return command;
  }

  private static String columns(Stream<Map.Entry<String, String>> rows) {
    List<Map.Entry<String, String>> all = rows.toList();
    int width = all.stream().mapToInt(row -> row.getKey().length()).max().orElse(0);
    return all.stream()
        .map(
            row ->
                "  "
                    + row.getKey()
                    + " ".repeat(width - row.getKey().length() + 2)
                    + row.getValue()
                    + "\n")
        .collect(Collectors.joining());
  }
}
