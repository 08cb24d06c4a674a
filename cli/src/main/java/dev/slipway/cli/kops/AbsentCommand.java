package dev.slipway.cli.kops;

import dev.slipway.cli.output.UntranslatedCommand;
import picocli.CommandLine.Command;

/** A command of kOps's that has no translation. It says what to do instead. */
abstract class AbsentCommand extends UntranslatedCommand {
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

  AbsentCommand() {
    super("kops", "Slipway does not have this command of kOps's.");
  }

  @Override
  protected final String instead(String word) {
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
