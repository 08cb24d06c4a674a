package dev.slipway.cli.karmadactl;

import static java.util.Objects.requireNonNull;

import dev.slipway.cli.output.CommandGroup;
import dev.slipway.cli.output.CommandTree;
import dev.slipway.cli.output.Dispatcher;
import dev.slipway.cli.output.Report;
import dev.slipway.cli.output.SlipwayCommand;
import dev.slipway.core.text.Prose;
import dev.slipway.core.text.Spelling;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.Stack;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.IParameterPreprocessor;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** It reads the line itself, since karmadactl lets flags come before their command. */
@Command(
    name = "karmadactl",
    aliases = "kubectl-karmada",
    description = "karmadactl's spelling of the commands for a fleet.",
    preprocessor = KarmadactlCommand.TakeAll.class)
public final class KarmadactlCommand extends SlipwayCommand {
  @Spec @Nullable CommandSpec spec;

  private final List<String> arguments = new ArrayList<>();

  /** What may follow each of its commands and groups, by their words with a space before each. */
  public static SortedMap<String, SortedSet<String>> successors(CommandSpec slipway) {
    return new Manual(slipway).successors();
  }

  @Override
  protected int execute(Report report) throws IOException, InterruptedException {
    try {
      String name = takeWord();
      boolean help = name.equals("help");
      name = help ? takeWord() : name;
      if (!name.isEmpty() && !Verbs.under(name).isEmpty()) {
        name = (name + " " + takeWord()).strip();
      }
      Optional<Verb> verb = Verbs.named(name);
      if (verb.isEmpty()) {
        report.verbatim("help", manual().overview(group(name)));
        return 0;
      }
      Words words = Words.sift(arguments, verb.get().allFlags());
      if (help || words.isOn("--help")) {
        report.verbatim("help", manual().help(verb.get()));
        return 0;
      }
      return run(verb.get(), new Translation(verb.get(), words, environment()), report);
    } catch (Words.Malformed e) {
      throw wrongUsage(String.valueOf(e.getMessage()));
    }
  }

  private int run(Verb verb, Translation translation, Report report)
      throws IOException, InterruptedException {
    translation.run().forEach(report::add);
    if (report.failed()) {
      return 0;
    }
    report.showFindings();
    if (verb.target().isEmpty()) {
      answer(verb.name(), translation.words().rest(), report);
      return 0;
    }
    if (verb.name().equals("apply") && Apply.isAskedOf(translation.words())) {
      return Apply.run(translation, invocation(), report);
    }
    CommandGroup root = (CommandGroup) requireNonNull(spec).root().userObject();
    String[] line = translation.line().toArray(String[]::new);
    if (!translation.words().isOn("--dry-run")) {
      return Dispatcher.run(root, invocation(), line);
    }
    Dispatcher.requireWellFormed(root, invocation(), line);
    report.line(
        "Would run: slipway "
            + Stream.of(line)
                .map(word -> word.startsWith("--token=") ? "--token=TOKEN" : Prose.shell(word))
                .collect(Collectors.joining(" ")));
    return 0;
  }

  private void answer(String name, List<String> words, Report report) {
    switch (name) {
      case "addons enable" -> Addons.enable(words, report);
      case "addons disable" -> Addons.disable(words, report);
      case "completion" -> report.verbatim("script", manual().completion(String.join(" ", words)));
      default -> tell(name, words, report);
    }
  }

  private void tell(String name, List<String> words, Report report) {
    if (!words.isEmpty()) {
      throw new Words.Malformed("`" + name + "` takes no other arguments");
    }
    switch (name) {
      case "addons list" -> Addons.list(report);
      case "options" -> report.verbatim("help", Manual.flags(Verbs.GLOBAL));
      default ->
          report.line(
              "karmadactl version: " + String.join(" ", requireNonNull(spec).root().version()));
    }
  }

  /** The next word of the command's name, or "". */
  private String takeWord() {
    OptionalInt index = Words.firstPlain(arguments, Verbs.GLOBAL);
    return index.isPresent() ? arguments.remove(index.getAsInt()) : "";
  }

  /** The name, if it is a group's or empty. */
  private String group(String name) {
    if (Verbs.under(name).isEmpty()) {
      String guess =
          Spelling.nearest(name, Verbs.ALL.stream().map(Verb::name).toList())
              .map(nearest -> " Did you mean '" + nearest + "'?")
              .orElse("");
      throw new Words.Malformed("Unknown command " + Prose.quote(name) + "." + guess);
    }
    if (!Words.sift(arguments, Verbs.GLOBAL).rest().isEmpty()) {
      throw new Words.Malformed("A command is missing");
    }
    return name;
  }

  private Manual manual() {
    return new Manual(CommandTree.around(requireNonNull(spec)));
  }

  static final class TakeAll implements IParameterPreprocessor {
    @Override
    public boolean preprocess(
        Stack<String> rest, CommandSpec command, ArgSpec unused, Map<String, Object> info) {
      ((KarmadactlCommand) command.userObject()).arguments.addAll(rest.reversed());
      rest.clear();
      return true;
    }
  }
}
