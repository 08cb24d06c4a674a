package dev.slipway.cli.fleet;

import dev.slipway.cli.output.Report;
import dev.slipway.cli.output.SlipwayCommand;
import dev.slipway.hosting.etcd.DataFolder;
import java.io.IOException;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "volume",
    hidden = true,
    description = "Prepare or erase the data folder of a hub's etcd. The hub's pods run this.")
final class VolumeCommand extends SlipwayCommand {
  @Parameters(paramLabel = "FOLDER", description = "etcd's data folder.")
  Path folder = Path.of("");

  @Option(
      names = "--start-at",
      paramLabel = "REVISION",
      description = "Set its data aside, and make etcd count on from here.")
  long revision;

  @Option(names = "--erase", description = "Delete its data, and what was set aside.")
  boolean erase;

  @Override
  protected boolean isService() {
    return true;
  }

  @Override
  protected int execute(Report report) throws IOException {
    if (erase == revision > 0) {
      throw wrongUsage("Give either --start-at or --erase");
    }
    if (erase) {
      return DataFolder.erase(folder) ? 0 : 1;
    }
    DataFolder.startAt(folder, revision);
    return 0;
  }
}
