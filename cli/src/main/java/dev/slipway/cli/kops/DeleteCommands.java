package dev.slipway.cli.kops;

import dev.slipway.aws.kept.Kept;
import dev.slipway.aws.kept.Manifest;
import dev.slipway.aws.kops.KopsKind;
import dev.slipway.aws.roll.RollOptions;
import dev.slipway.aws.site.AwsSite;
import dev.slipway.cli.output.Report;
import dev.slipway.cli.output.ReportingCommand;
import dev.slipway.cli.output.SlipwayCommand;
import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.kube.client.Endpoint;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands below {@code kops delete}. */
final class DeleteCommands {
  private static final String PREVIEW = "Nothing was deleted. Add --yes to do it.";

  private DeleteCommands() {}

  /** As kOps does, it also takes the cluster out of the user's kubeconfig. */
  private static void delete(Session session, Kept kept) throws IOException, InterruptedException {
    Optional<Endpoint> endpoint = unlessFailing(() -> session.endpoint(kept.name(), Duration.ZERO));
    try (AwsSite site = session.siteAsItIs(kept)) {
      site.delete();
    }
    Optional<UserKubeconfig> config = unlessFailing(() -> UserKubeconfig.of(session, ""));
    if (endpoint.isPresent()
        && config.isPresent()
        && config.get().remove(kept.name(), endpoint.get())) {
      session
          .report()
          .tell("Removed the context %s from %s.".formatted(kept.name(), config.get().file()));
    }
  }

  private static void preview(Session session, Kept kept) throws InterruptedException {
    try (AwsSite site = session.siteAsItIs(kept)) {
      site.planDeletion();
    }
    session.report().line("The manifests of " + kept.name() + " would be removed from the store.");
  }

  private static void remove(Session session, Kept kept, List<Manifest> manifests, boolean yes) {
    Kept rest = kept;
    for (Manifest manifest : manifests) {
      if (!kept.has(manifest)) {
        throw new Failure(
            Finding.error(
                "not-found",
                manifest.toString(),
                manifest + " is not in the store.",
                "`kops get all` shows what is."));
      }
      rest = rest.without(manifest);
    }
    rest = session.checked(rest, List.of());
    if (yes) {
      session.shelf().put(rest);
    }
    manifests.forEach(
        manifest ->
            session
                .report()
                .line((yes ? "Removed " : "Would remove ") + manifest + " from the manifests."));
    session
        .report()
        .closingLine(
            yes
                ? "To bring the instances in line, run: kops reconcile cluster --yes " + kept.name()
                : PREVIEW);
  }

  /** Neither a cluster that was never built nor a broken kubeconfig may hinder a deletion. */
  private static <T> Optional<T> unlessFailing(Supplier<T> read) {
    try {
      return Optional.of(read.get());
    } catch (Failure _) {
      return Optional.empty();
    }
  }

  @Command(
      name = "delete",
      description = "Delete a cluster, a group or an instance.",
      subcommands = {Cluster.class, Group.class, Instance.class, AbsentCommand.Secrets.class})
  static final class ByFile extends SlipwayCommand {
    @Mixin Line line = new Line();

    @Option(
        names = {"-f", "--filename"},
        split = ",",
        paramLabel = "FILE",
        description = "Delete the clusters of a file, or else its groups; - is standard input.")
    List<String> files = new ArrayList<>();

    @Option(
        names = {"-y", "--yes"},
        description = "Do it.")
    boolean yes;

    @Override
    protected int execute(Report report) throws IOException, InterruptedException {
      try (Session session = line.open(invocation(), report)) {
        if (files.isEmpty()) {
          throw wrongUsage(
              "Add -f FILE, or say what to delete: cluster, instancegroup or instance");
        }
        Map<Kept, List<Manifest>> named = new LinkedHashMap<>();
        Filing.byCluster(session, files, invocation().in())
            .forEach(
                (name, documents) ->
                    named.put(session.kept(name), documents.stream().map(Manifest::of).toList()));
        for (Map.Entry<Kept, List<Manifest>> each : named.entrySet()) {
          if (each.getValue().stream().noneMatch(manifest -> manifest.kind() == KopsKind.CLUSTER)) {
            remove(session, each.getKey(), each.getValue(), yes);
          } else if (yes) {
            delete(session, each.getKey());
          } else {
            preview(session, each.getKey());
            report.closingLine(PREVIEW);
          }
        }
      }
      return 0;
    }
  }

  @Command(
      name = "cluster",
      description = "Delete a cluster's resources, and then its folder in the store.")
  static final class Cluster extends ClusterCommand {
    @Option(
        names = "--unregister",
        description = "Forget only the manifests, and leave the cluster running.")
    boolean unregister;

    /** A deletion waits for as long as it makes progress, so these have nothing to set. */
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
      DeleteCommands.preview(session, kept);
    }

    @Override
    void change(Session session, Kept kept) throws IOException, InterruptedException {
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
      delete(session, kept);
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
        remove(session, kept, List.of(kept.group(group)), yes);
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
