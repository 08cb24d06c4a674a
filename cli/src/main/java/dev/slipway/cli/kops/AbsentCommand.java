package dev.slipway.cli.kops;

import static java.util.Objects.requireNonNull;

import dev.slipway.cli.output.Report;
import dev.slipway.cli.output.SlipwayCommand;
import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;
import picocli.CommandLine.Unmatched;

/** A command of kOps's that has no translation. It says what to do instead. */
abstract class AbsentCommand extends SlipwayCommand {
  @Command(
      name = "toolbox",
      aliases = {"promote", "distrust", "trust", "completion"},
      hidden = true)
  static final class Tools extends AbsentCommand {}

  @Command(
      name = "secret",
      aliases = {"secrets", "keypair", "keypairs", "assets"},
      hidden = true)
  static final class Secrets extends AbsentCommand {}

  @Spec @Nullable CommandSpec spec;
  @Unmatched List<String> rest = new ArrayList<>();

  @Override
  protected final int execute(Report report) {
    CommandSpec command = requireNonNull(spec);
    String word =
        command.commandLine().getParseResult().originalArgs().stream()
            .filter(command.names()::contains)
            .findFirst()
            .orElse(command.name());
    String group = command.parent().name();
    throw new Failure(
        Finding.error(
            "kops-command-absent",
            (group.equals("kops") ? "kops " : "kops " + group + " ") + word,
            "Slipway does not have this command of kOps's.",
            instead(word)));
  }

  private static String instead(String word) {
    return switch (word) {
      case "toolbox" ->
          "For `dump`, run `slipway doctor -f FILE`. For `template`, render the file with kOps or Helm, and give it to `kops replace -f`.";
      case "secret", "secrets" ->
          "For an SSH key, run `kops create sshpublickey`. Other files reach the nodes as fileAssets.";
      case "assets" -> "Set assets.containerProxy for images, and SLIPWAY_MIRROR for files.";

      case "completion" -> "Run `kops --help` for the commands.";
      default ->
          "Slipway makes the authorities and keeps them in the store. To change them, build a new cluster.";
    };
  }
}
