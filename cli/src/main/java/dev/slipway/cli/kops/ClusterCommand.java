package dev.slipway.cli.kops;

import dev.slipway.aws.kept.Kept;
import dev.slipway.cli.output.Report;
import dev.slipway.cli.output.ReportingCommand;
import java.io.IOException;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/**
 * A command on one stored cluster, which shows what it would do unless it is given {@code --yes}.
 */
abstract class ClusterCommand extends ReportingCommand {
  @Mixin Line line = new Line();

  @Parameters(
      arity = "0..1",
      paramLabel = "CLUSTER",
      description = "The cluster, in place of --name.")
  String cluster = "";

  @Option(
      names = {"-y", "--yes"},
      description = "Do it. Without this, only show what would be done.")
  boolean yes;

  abstract void preview(Session session, Kept kept) throws InterruptedException;

  abstract void change(Session session, Kept kept) throws IOException, InterruptedException;

  @Override
  protected final void run(Report report) throws IOException, InterruptedException {
    try (Session session = line.open(invocation(), report)) {
      Kept kept = session.kept(cluster);
      if (yes) {
        change(session, kept);
      } else {
        preview(session, kept);
        report.closingLine("Nothing was changed. Add --yes to make any changes shown.");
      }
    }
  }
}
