package dev.slipway.cli.kops;

import dev.slipway.aws.kept.Kept;
import dev.slipway.aws.kept.Manifest;
import dev.slipway.aws.site.AwsSite;
import dev.slipway.aws.site.Goal;
import dev.slipway.cli.output.Report;
import dev.slipway.cli.output.SlipwayCommand;
import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "cluster",
    description = "Write a new cluster's manifests into the store, and with --yes build it.")
final class CreateClusterCommand extends SlipwayCommand {
  @Mixin Line line = new Line();
  @Mixin Sketch sketch = new Sketch();
  @Mixin Changes changes = new Changes();

  @Parameters(arity = "0..1", paramLabel = "CLUSTER", description = "Its name, in place of --name.")
  String cluster = "";

  @Option(
      names = "--ssh-public-key",
      paramLabel = "FILE",
      description = "The key with which instances let you in.")
  @Nullable Path publicKey;

  @Option(
      names = {"-y", "--yes"},
      description = "Also make the cloud's resources, and add the cluster to your kubeconfig.")
  boolean yes;

  @Option(names = "--dry-run", description = "Print the manifests, and store nothing.")
  boolean dryRun;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FORMAT",
      description = "yaml or json, for --dry-run.")
  Form form = Form.YAML;

  @Option(names = "--target", hidden = true)
  String target = "direct";

  @Override
  protected int execute(Report report) throws IOException, InterruptedException {
    try (Session session = line.open(invocation(), report)) {
      if (!target.equals("direct")) {
        throw wrongUsage(
            "Slipway takes only --target direct: it writes no Terraform, and changes AWS itself");
      }
      sketch
          .fault()
          .ifPresent(
              fault -> {
                throw wrongUsage(fault);
              });
      Kept kept = session.checked(drafted(session), List.of());
      if (dryRun) {
        form.print(report, kept.manifests());
      } else {
        create(session, kept);
      }
    }
    return 0;
  }

  private Kept drafted(Session session) {
    String name = session.named(cluster);
    if (name.isEmpty()) {
      throw Session.unnamed();
    }
    Kept kept = new Kept(name, sketch.manifests(name, session.configBase(name)), Set.of(), "");
    Manifest changed = changes.applyTo(kept.cluster());
    if (!changed.name().equals(name)) {
      throw wrongUsage("--set cannot change the cluster's name");
    }
    return publicKey == null
        ? kept.with(changed)
        : kept.with(changed).with(CreateCommand.credential(name, publicKey));
  }

  private void create(Session session, Kept draft) throws IOException, InterruptedException {
    String name = draft.name();
    session.shelf().refuseKops(name);
    if (session.shelf().find(name).isPresent()) {
      throw new Failure(
          Finding.error(
              "already-exists",
              name,
              "The store has a cluster of this name already.",
              "Choose another name, or change it with `kops edit cluster`."));
    }
    Kept kept = session.shelf().put(draft);
    kept.manifests().forEach(manifest -> session.report().line("Created " + manifest));
    if (!yes) {
      session
          .report()
          .closingLine(
              "Nothing is built yet. `kops update cluster %s` shows what would be, and with --yes --admin builds it."
                  .formatted(name));
      return;
    }
    try (AwsSite site = session.site(kept)) {
      site.apply(Goal.UPDATE);
    }
    Login login = new Login();
    login.admin = Duration.ofHours(Login.ADMIN_HOURS);
    login.export(session, name);
  }
}
