package dev.slipway.cli.kops;

import dev.slipway.cli.output.Report;
import dev.slipway.cli.output.SlipwayCommand;
import dev.slipway.core.finding.Failure;
import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "kubeconfig",
    aliases = "kubecfg",
    description = "Add a cluster to your kubeconfig.")
final class ExportCommand extends SlipwayCommand {
  @Mixin Line line = new Line();
  @Mixin Login login = new Login();

  @Parameters(
      arity = "0..1",
      paramLabel = "CLUSTER",
      description = "The cluster, in place of --name.")
  String cluster = "";

  @Option(names = "--all", description = "Add every cluster of the store.")
  boolean all;

  @Override
  protected int execute(Report report) throws IOException {
    try (Session session = line.open(invocation(), report)) {
      for (String name : all ? session.shelf().names() : List.of(session.name(cluster))) {
        try {
          login.export(session, name);
        } catch (Failure failure) {
          failure.findings().forEach(report::add);
        }
      }
    }
    return 0;
  }
}
