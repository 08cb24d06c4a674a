package dev.slipway.cli.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slipway.core.finding.Finding;
import dev.slipway.core.text.Prose;
import dev.slipway.core.text.Spans;
import dev.slipway.core.text.Spelling;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.UnmatchedArgumentException;

/** Finds the command that a command line names and runs it, or says what is wrong with the line. */
public final class Dispatcher {

  private static final Set<String> JSON_FLAGS = Set.of("-ojson", "-o=json", "--output=json");

  private Dispatcher() {}

  public static int run(CommandGroup root, Invocation invocation, String... arguments) {
    CommandLine parser = parser(root, invocation, arguments);
    try {
      ParseResult parsed = parser.parseArgs(arguments);
      Integer helped = CommandLine.executeHelpRequest(parsed);
      if (helped != null) {
        return helped;
      }
      CommandLine chosen = parsed.asCommandLineList().getLast();
      if (chosen.getCommand() instanceof SlipwayCommand command) {
        return command.invoke(invocation, chosen);
      }
      if (!asksForJson(arguments)) {
        chosen.usage(parser.getErr());
      }
      throw new ParameterException(chosen, "A command is missing");
    } catch (ParameterException e) {
      Report report = new Report(invocation, asksForJson(arguments));
      report.add(wrongUsage(e));
      report.finish();
      return e.getCommandLine().getCommandSpec().exitCodeOnInvalidInput();
    }
  }

  /** Runs nothing, and throws what {@link #run} would report as wrong usage. */
  public static void requireWellFormed(
      CommandGroup root, Invocation invocation, String... arguments) {
    parser(root, invocation, arguments).parseArgs(arguments);
  }

  private static CommandLine parser(CommandGroup root, Invocation invocation, String... arguments) {
    return CommandTree.towards(root, List.of(arguments))
        .setOut(new PrintWriter(invocation.out(), true, UTF_8))
        .setErr(new PrintWriter(invocation.err(), true, UTF_8))
        .setColorScheme(CommandLine.Help.defaultColorScheme(Ansi.OFF))
        .setUsageHelpWidth(100)
        .setUsageHelpLongOptionsMaxWidth(32)
        .registerConverter(Duration.class, Dispatcher::span)
        .setExpandAtFiles(false)
        .setOverwrittenOptionsAllowed(true)
        .setCaseInsensitiveEnumValuesAllowed(true);
  }

  /** By eye, since the parser has given up on this line. */
  private static boolean asksForJson(String... arguments) {
    List<String> words = Stream.of(arguments).map(word -> word.toLowerCase(Locale.ROOT)).toList();
    return words.stream().anyMatch(JSON_FLAGS::contains)
        || Collections.indexOfSubList(words, List.of("-o", "json")) >= 0
        || Collections.indexOfSubList(words, List.of("--output", "json")) >= 0;
  }

  private static Finding wrongUsage(ParameterException e) {
    CommandLine command = e.getCommandLine();
    String name = command.getCommandSpec().qualifiedName();
    String message = String.valueOf(e.getMessage());
    String fix = "Run `" + name + " --help`.";
    if (e instanceof UnmatchedArgumentException unmatched && !unmatched.getUnmatched().isEmpty()) {
      // Only the first word, and no value: what follows a mistyped option may be a secret.
      String word = unmatched.getUnmatched().getFirst().replaceFirst("=.*", "");
      String sort = command.getSubcommands().isEmpty() ? "argument" : "command";
      message = "Unknown " + (word.startsWith("-") ? "option" : sort) + " '" + word + "'";
      fix =
          Spelling.nearest(word, wordsOf(command))
              .map(nearest -> "Did you mean '" + nearest + "'?")
              .orElse(fix);
    }
    return Finding.error("wrong-usage", name, Text.sentence(message), fix);
  }

  private static List<String> wordsOf(CommandLine command) {
    List<String> words = new ArrayList<>();
    command
        .getSubcommands()
        .forEach(
            (word, sub) -> {
              if (!sub.getCommandSpec().usageMessage().hidden()) {
                words.add(word);
              }
            });
    command.getCommandSpec().options().stream()
        .filter(option -> !option.hidden())
        .forEach(option -> words.add(option.longestName()));
    return words;
  }

  private static Duration span(String text) {
    return Spans.parse(text)
        .orElseThrow(
            () ->
                new CommandLine.TypeConversionException(
                    Prose.quote(text) + " is no span of time: write it like 90s, 5m or 1h30m"));
  }
}
