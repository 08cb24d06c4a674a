package dev.slipway.cli.kops;

import dev.slipway.cli.output.Report;
import dev.slipway.cli.output.SlipwayCommand;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "replace", description = "Replace stored manifests with those of files.")
final class ReplaceCommand extends SlipwayCommand {
  @Mixin Line line = new Line();

  @Option(
      names = {"-f", "--filename"},
      required = true,
      split = ",",
      paramLabel = "FILE",
      description = "A file or a folder; - is standard input.")
  List<String> files = new ArrayList<>();

  @Option(names = "--force", description = "Create those that are not stored yet.")
  boolean force;

  @Override
  protected int execute(Report report) throws IOException {
    try (Session session = line.open(invocation(), report)) {
      new Filing(session, force ? Filing.Mode.EITHER : Filing.Mode.REPLACE)
          .store(files, invocation().in());
    }
    return 0;
  }
}
