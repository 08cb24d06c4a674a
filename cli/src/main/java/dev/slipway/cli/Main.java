package dev.slipway.cli;

import dev.slipway.cli.backup.BackupCommand;
import dev.slipway.cli.bundle.BundleCommand;
import dev.slipway.cli.certs.CertsCommand;
import dev.slipway.cli.completion.CompletionCommand;
import dev.slipway.cli.components.CatalogCommand;
import dev.slipway.cli.components.OperatorCommand;
import dev.slipway.cli.doctor.DoctorCommand;
import dev.slipway.cli.fleet.ConsoleCommand;
import dev.slipway.cli.fleet.FleetCommand;
import dev.slipway.cli.hosts.ApplyCommand;
import dev.slipway.cli.hosts.CheckCommand;
import dev.slipway.cli.hosts.DeleteCommand;
import dev.slipway.cli.hosts.InitRegistryCommand;
import dev.slipway.cli.hosts.PlanCommand;
import dev.slipway.cli.hosts.RecipeCommand;
import dev.slipway.cli.hosts.RestoreCommand;
import dev.slipway.cli.image.ImageCommand;
import dev.slipway.cli.init.InitFolderCommand;
import dev.slipway.cli.init.SchemaCommand;
import dev.slipway.cli.karmadactl.KarmadactlCommand;
import dev.slipway.cli.kk.KkCommand;
import dev.slipway.cli.kops.KopsCommand;
import dev.slipway.cli.local.BinariesCommand;
import dev.slipway.cli.local.DownCommand;
import dev.slipway.cli.local.KubeconfigCommand;
import dev.slipway.cli.local.KubectlCommand;
import dev.slipway.cli.local.StatusCommand;
import dev.slipway.cli.local.UpCommand;
import dev.slipway.cli.output.CommandGroup;
import dev.slipway.cli.output.Dispatcher;
import dev.slipway.cli.output.Invocation;
import dev.slipway.core.text.Resources;
import picocli.CommandLine.Command;
import picocli.CommandLine.HelpCommand;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.Option;

/** The {@code slipway} program. */
@Command(
    name = "slipway",
    description = "From bare machines to a fleet of Kubernetes clusters.",
    versionProvider = Main.Version.class,
    subcommands = {
      InitFolderCommand.class,
      CheckCommand.class,
      PlanCommand.class,
      ApplyCommand.class,
      DeleteCommand.class,
      CertsCommand.class,
      BackupCommand.class,
      RestoreCommand.class,
      DoctorCommand.class,
      OperatorCommand.class,
      RecipeCommand.class,
      UpCommand.class,
      DownCommand.class,
      StatusCommand.class,
      KubeconfigCommand.class,
      KubectlCommand.class,
      SchemaCommand.class,
      CatalogCommand.class,
      FleetCommand.class,
      ConsoleCommand.class,
      ImageCommand.class,
      BundleCommand.class,
      InitRegistryCommand.class,
      KkCommand.class,
      KopsCommand.class,
      KarmadactlCommand.class,
      ForgetHostCommand.class,
      BinariesCommand.class,
      CompletionCommand.class,
      HelpCommand.class,
    })
public final class Main extends CommandGroup {
  @Option(
      names = {"-V", "--version"},
      versionHelp = true,
      description = "Show the version.")
  boolean version;

  public static void main(String[] arguments) {
    System.exit(run(Invocation.ofProcess(), arguments));
  }

  /** Runs one command line and returns its exit code. */
  public static int run(Invocation invocation, String... arguments) {
    return Dispatcher.run(new Main(), invocation, arguments);
  }

  static final class Version implements IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {"slipway " + Resources.text(Main.class, "version.txt").strip()};
    }
  }
}
