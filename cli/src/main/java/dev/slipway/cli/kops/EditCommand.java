package dev.slipway.cli.kops;

import dev.slipway.aws.kept.Kept;
import dev.slipway.aws.kept.Manifest;
import dev.slipway.cli.output.CommandGroup;
import dev.slipway.cli.output.Report;
import dev.slipway.cli.output.SlipwayCommand;
import java.io.IOException;
import java.util.List;
import java.util.function.Function;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "edit",
    description = "Change a stored manifest.",
    subcommands = {EditCommand.Cluster.class, EditCommand.Group.class})
final class EditCommand extends CommandGroup {
  /** Edits one manifest, by the options or else in an editor. */
  abstract static class Edit extends SlipwayCommand {
    @Mixin Line line = new Line();
    @Mixin Changes changes = new Changes();

    final int edit(Report report, String cluster, Function<Kept, Manifest> choice)
        throws IOException, InterruptedException {
      try (Session session = line.open(invocation(), report)) {
        Kept kept = session.kept(cluster);
        Manifest manifest = choice.apply(kept);
        Editor editor = new Editor(session);
        if (changes.isEmpty()) {
          editor.edit(kept, manifest);
        } else {
          editor.store(kept, manifest, changes.applyTo(manifest), List.of());
        }
      }
      return 0;
    }
  }

  @Command(name = "cluster", description = "Change the Cluster, in KOPS_EDITOR or EDITOR.")
  static final class Cluster extends Edit {
    @Parameters(
        arity = "0..1",
        paramLabel = "CLUSTER",
        description = "The cluster, in place of --name.")
    String cluster = "";

    @Override
    protected int execute(Report report) throws IOException, InterruptedException {
      return edit(report, cluster, Kept::cluster);
    }
  }

  @Command(
      name = "instancegroup",
      aliases = {"ig", "instancegroups"},
      description = "Change an InstanceGroup, in KOPS_EDITOR or EDITOR.")
  static final class Group extends Edit {
    @Parameters(paramLabel = "GROUP", description = "The instance group.")
    String group = "";

    @Override
    protected int execute(Report report) throws IOException, InterruptedException {
      return edit(report, "", kept -> kept.group(group));
    }
  }
}
