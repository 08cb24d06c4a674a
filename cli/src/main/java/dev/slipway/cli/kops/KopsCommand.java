package dev.slipway.cli.kops;

import dev.slipway.cli.output.CommandGroup;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

@Command(
    name = "kops",
    description = "kOps's spelling of the commands for clusters on AWS.",
    scope = ScopeType.INHERIT,
    // As in kOps, where 2 says that a cluster failed validation.
    exitCodeOnInvalidInput = 1,
    subcommands = {
      CreateCommand.class,
      ReplaceCommand.class,
      GetCommand.class,
      EditCommand.class,
      KopsCommand.Update.class,
      KopsCommand.Reconcile.class,
      KopsCommand.Roll.class,
      KopsCommand.Upgrade.class,
      KopsCommand.Validate.class,
      KopsCommand.Export.class,
      DeleteCommands.ByFile.class,
      VersionCommand.class,
      AbsentCommand.Tools.class
    })
public final class KopsCommand extends CommandGroup {
  @Option(
      names = "--name",
      scope = ScopeType.INHERIT,
      paramLabel = "NAME",
      description = "The cluster; else KOPS_CLUSTER_NAME, or kubectl's context.")
  String name = "";

  @Option(
      names = "--state",
      scope = ScopeType.INHERIT,
      paramLabel = "URL",
      description = "The store; else KOPS_STATE_STORE, or ~/.kops.yaml.")
  String state = "";

  @Option(
      names = "--accept",
      scope = ScopeType.INHERIT,
      split = ",",
      paramLabel = "CODE",
      description = "Overrule a judgement. It is kept with the manifests that it lets pass.")
  List<String> accept = new ArrayList<>();

  /** The full log is always kept. */
  @Option(
      names = {"-v", "--v"},
      scope = ScopeType.INHERIT,
      hidden = true)
  int verbosity;

  @Command(
      name = "update",
      description = "Bring the cloud's resources up to date.",
      subcommands = UpdateCommand.class)
  static final class Update extends CommandGroup {}

  @Command(
      name = "reconcile",
      description = "Update, and replace stale instances.",
      subcommands = ReconcileCommand.class)
  static final class Reconcile extends CommandGroup {}

  @Command(
      name = "rolling-update",
      description = "Replace stale instances.",
      subcommands = RollCommand.class)
  static final class Roll extends CommandGroup {}

  @Command(
      name = "upgrade",
      description = "Raise the stored version of Kubernetes.",
      subcommands = UpgradeCommand.class)
  static final class Upgrade extends CommandGroup {}

  @Command(
      name = "validate",
      description = "Say whether a cluster is whole.",
      subcommands = ValidateCommand.class)
  static final class Validate extends CommandGroup {}

  @Command(name = "export", description = "Write a kubeconfig.", subcommands = ExportCommand.class)
  static final class Export extends CommandGroup {}
}
