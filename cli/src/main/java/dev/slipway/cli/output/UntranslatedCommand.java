package dev.slipway.cli.output;

import static java.util.Objects.requireNonNull;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;
import picocli.CommandLine.Unmatched;

/** A command of another program's that Slipway does not take. It says what to do instead. */
public abstract class UntranslatedCommand extends SlipwayCommand {
  @Spec @Nullable CommandSpec spec;

  @Unmatched List<String> rest = new ArrayList<>();

  private final String program;
  private final String message;

  protected UntranslatedCommand(String program, String message) {
    this.program = program;
    this.message = message;
  }

  /** The fix, for the name or alias that was typed. */
  protected abstract String instead(String word);

  @Override
  protected final int execute(Report report) {
    CommandSpec command = requireNonNull(spec);
    String word =
        command.commandLine().getParseResult().originalArgs().stream()
            .filter(command.names()::contains)
            .findFirst()
            .orElse(command.name());
    String group = command.parent().name();
    String name = (group.equals(program) ? program : program + " " + group) + " " + word;
    throw new Failure(Finding.error(program + "-command-absent", name, message, instead(word)));
  }
}
