package dev.slipway.cli.components;

import dev.slipway.cli.output.Report;
import dev.slipway.cli.output.ReportingCommand;
import dev.slipway.components.catalogue.Catalogue;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** A command on the built-in catalogue, with the user's entries laid over it. */
abstract class EntriesCommand extends ReportingCommand {
  @Option(
      names = "--catalog",
      paramLabel = "PATH",
      description = "An entry of your own, or a folder of them. May be repeated.")
  List<Path> entries = new ArrayList<>();

  final Catalogue catalogue(Report report) {
    Catalogue catalogue = Catalogue.builtIn().with(entries);
    catalogue.warnings().forEach(report::add);
    return catalogue;
  }
}
