package dev.slipway.cli.kops;

import dev.slipway.aws.kept.Kept;
import dev.slipway.aws.roll.RollOptions;
import dev.slipway.aws.site.AwsSite;
import dev.slipway.cli.output.Report;
import dev.slipway.cli.output.ReportingCommand;
import java.util.List;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands below {@code kops delete}. */
final class DeleteCommands {
  private static final String PREVIEW = "Nothing was deleted. Add --yes to do it.";

  private DeleteCommands() {}

  @Command(
      name = "cluster",
      description = "Delete a cluster's resources, and then its folder in the store.")
  static final class Cluster extends ClusterCommand {
    @Option(
        names = "--unregister",
        description = "Forget only the manifests, and leave the cluster running.")
    boolean unregister;

    /** A deletion waits for as long as it makes progress. */
    @Option(
        names = {"--wait", "--interval", "--count"},
        hidden = true)
    String patience = "";

    @Override
    void preview(Session session, Kept kept) throws InterruptedException {
      requireName(session);
      if (unregister) {
        session
            .report()
            .line("The manifests of " + kept.name() + " would be removed from the store.");
        return;
      }
      try (AwsSite site = session.siteAsItIs(kept)) {
        site.planDeletion();
      }
    }

    @Override
    void change(Session session, Kept kept) throws InterruptedException {
      requireName(session);
      if (unregister) {
        session.shelf().remove(kept);
        session
            .report()
            .line(
                "Removed the manifests of "
                    + kept.name()
                    + ". Its resources and its keys are as they were.");
        return;
      }
      try (AwsSite site = session.siteAsItIs(kept)) {
        site.delete();
      }
    }

    /** kubectl's context is too easily the wrong one for this. */
    private void requireName(Session session) {
      if (session.named(cluster).isEmpty()) {
        throw Session.unnamed();
      }
    }
  }

  @Command(
      name = "instancegroup",
      aliases = {"ig", "instancegroups"},
      description =
          "Remove a group from the manifests. `reconcile cluster` then removes its instances.")
  static final class Group extends ReportingCommand {
    @Mixin Line line = new Line();

    @Parameters(paramLabel = "GROUP", description = "The instance group.")
    String group = "";

    @Option(
        names = {"-y", "--yes"},
        description = "Do it.")
    boolean yes;

    @Override
    protected void run(Report report) {
      try (Session session = line.open(invocation(), report)) {
        Kept kept = session.kept("");
        Kept rest = session.checked(kept.without(kept.group(group)), List.of());
        if (yes) {
          session.shelf().put(rest);
          report.line("Removed instancegroup/" + group + " from the manifests.");
        }
        report.closingLine(
            yes
                ? "To remove its instances, run: kops reconcile cluster --yes " + kept.name()
                : PREVIEW);
      }
    }
  }

  @Command(name = "instance", description = "Replace one instance, after draining it.")
  static final class Instance extends ReportingCommand {
    @Mixin Line line = new Line();
    @Mixin Pace pace = new Pace();

    @Parameters(paramLabel = "INSTANCE", description = "Its id, or its node's name.")
    String instance = "";

    @Option(
        names = {"-y", "--yes"},
        description = "Do it.")
    boolean yes;

    @Override
    protected void run(Report report) throws InterruptedException {
      try (Session session = line.open(invocation(), report);
          AwsSite site = session.site(session.kept(""))) {
        RollOptions options = pace.of(report, false, Set.of(), Set.of(), Set.of(instance));
        if (yes) {
          site.roll(options);
        } else {
          site.planRoll(options);
          report.closingLine(PREVIEW);
        }
      }
    }
  }
}
