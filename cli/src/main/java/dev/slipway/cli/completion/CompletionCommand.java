package dev.slipway.cli.completion;

import static java.util.Objects.requireNonNull;

import dev.slipway.cli.output.CommandTree;
import dev.slipway.cli.output.Report;
import dev.slipway.cli.output.ReportingCommand;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "completion",
    description = "Print the script that completes commands, options and paths in a shell.",
    footer = {
      "",
      "Save it where the shell looks, and again after an upgrade:",
      "  slipway completion bash >~/.local/share/bash-completion/completions/slipway",
      "  slipway completion zsh >FOLDER/_slipway    # a folder in $fpath",
      "  slipway completion fish >~/.config/fish/completions/slipway.fish"
    })
public final class CompletionCommand extends ReportingCommand {
  @Parameters(paramLabel = "SHELL", description = "bash, zsh or fish.")
  Shell shell = Shell.BASH;

  @Spec @Nullable CommandSpec spec;

  @Override
  protected void run(Report report) {
    report.verbatim(
        "script", shell.script(Vocabulary.of(CommandTree.around(requireNonNull(spec)))));
  }
}
