package dev.slipway.cli.kops;

import dev.slipway.aws.kept.Kept;
import dev.slipway.aws.site.AwsSite;
import dev.slipway.aws.site.Validation;
import dev.slipway.cli.output.Report;
import dev.slipway.cli.output.SlipwayCommand;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.json.Json;
import java.time.Duration;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

@Command(
    name = "cluster",
    description = "Say whether a cluster is whole, and why not. It exits with 2 if it is not.")
final class ValidateCommand extends SlipwayCommand {
  private static final int NOT_WHOLE = 2;

  @Mixin Line line = new Line();

  @Parameters(
      arity = "0..1",
      paramLabel = "CLUSTER",
      description = "The cluster, in place of --name.")
  String cluster = "";

  @Option(names = "--wait", paramLabel = "SPAN", description = "Go on looking for this long.")
  Duration patience = Duration.ZERO;

  @Option(names = "--count", paramLabel = "N", description = "How many looks in a row must pass.")
  int count = 1;

  @Option(
      names = "--max-unready-nodes",
      paramLabel = "N",
      description = "How many workers may be missing or not Ready.")
  int unready;

  /** The wait sets its own pace. */
  @Option(names = "--interval", hidden = true)
  Duration interval = Duration.ZERO;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FORMAT",
      description = "table, yaml or json.")
  Form form = Form.TABLE;

  @Override
  protected int execute(Report report) throws InterruptedException {
    try (Session session = line.open(invocation(), report)) {
      Kept kept = session.kept(cluster);
      Validation result;
      try (AwsSite site = session.siteAsItIs(kept)) {
        result = site.validate(new Validation.Options(patience, Math.max(1, count), unready));
      }
      result.findings().forEach(report::add);
      if (form == Form.TABLE) {
        GetCommand.instances(report, result.instances());
        report.closingLine(
            result.passed() ? "Your cluster " + kept.name() + " is ready" : "Validation failed");
      } else {
        form.printTree(report, tree(result));
      }
      return result.passed() ? 0 : NOT_WHOLE;
    }
  }

  /** With the keys that kOps has, which leaves out the failures where there are none. */
  private static ObjectNode tree(Validation result) {
    ObjectNode tree = Json.object();
    result.findings().stream()
        .filter(Finding::isError)
        .forEach(
            error ->
                tree.withArrayProperty("failures")
                    .addObject()
                    .put("type", error.code())
                    .put("name", error.subject())
                    .put("message", error.message())
                    .put("fix", error.fix()));
    ArrayNode nodes = tree.putArray("nodes");
    result.instances().stream()
        .filter(row -> !row.node().isEmpty())
        .forEach(
            row ->
                nodes
                    .addObject()
                    .put("name", row.node())
                    .put("zone", row.zone())
                    .put("role", row.role())
                    .put("hostname", row.node())
                    .put("status", row.ready() ? "True" : "False"));
    return tree;
  }
}
