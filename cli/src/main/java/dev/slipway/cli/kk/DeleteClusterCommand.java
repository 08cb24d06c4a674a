package dev.slipway.cli.kk;

import dev.slipway.cli.output.Report;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "cluster", description = "Delete a cluster, as `slipway delete` does.")
final class DeleteClusterCommand extends Translation {
  @Option(
      names = {"-A", "--all"},
      description = "Changes nothing: all that Slipway installed is removed in any case.")
  boolean all;

  @Override
  List<String> command(Report report) {
    if (all) {
      report.note("With or without --all, Slipway removes what it installed and nothing else.");
    }
    return List.of("delete");
  }
}
