package dev.slipway.cli.kops;

import static java.util.Objects.requireNonNull;

import dev.slipway.aws.kept.Kept;
import dev.slipway.aws.kept.Manifest;
import dev.slipway.aws.kops.KopsKind;
import dev.slipway.aws.site.AwsSite;
import dev.slipway.aws.site.InstanceRow;
import dev.slipway.aws.spec.Subnet;
import dev.slipway.cli.output.Report;
import dev.slipway.cli.output.SlipwayCommand;
import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.json.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;
import picocli.CommandLine.ScopeType;
import tools.jackson.databind.node.ObjectNode;

@Command(
    name = "get",
    description = "Show stored manifests, or instances.",
    subcommands = {
      GetCommand.All.class,
      GetCommand.Clusters.class,
      GetCommand.Groups.class,
      GetCommand.Instances.class,
      GetCommand.Keys.class,
      AbsentCommand.Secrets.class
    })
final class GetCommand extends SlipwayCommand {
  @Mixin Line line = new Line();

  @Parameters(arity = "0..1", paramLabel = "CLUSTER", hidden = true)
  String cluster = "";

  @Option(
      names = {"-o", "--output"},
      scope = ScopeType.INHERIT,
      paramLabel = "FORMAT",
      description = "table, yaml or json.")
  Form form = Form.TABLE;

  @Override
  protected int execute(Report report) {
    try (Session session = line.open(invocation(), report)) {
      all(report, session.kept(cluster), form);
    }
    return 0;
  }

  /** One kind of thing to get. */
  abstract static class Part extends SlipwayCommand {
    @Mixin Line line = new Line();
    @ParentCommand @Nullable GetCommand get;

    @Parameters(arity = "0..*", paramLabel = "NAME", description = "Only these.")
    List<String> names = new ArrayList<>();

    abstract void show(Session session, Form form) throws InterruptedException;

    final Kept only(Session session) {
      if (names.size() > 1) {
        throw wrongUsage("Name one cluster");
      }
      return session.kept(names.isEmpty() ? "" : names.getFirst());
    }

    @Override
    protected final int execute(Report report) throws InterruptedException {
      try (Session session = line.open(invocation(), report)) {
        show(session, requireNonNull(get).form);
      }
      return 0;
    }
  }

  @Command(name = "all", description = "Show a cluster with its instance groups.")
  static final class All extends Part {
    @Override
    void show(Session session, Form form) {
      all(session.report(), only(session), form);
    }
  }

  @Command(name = "clusters", aliases = "cluster", description = "Show clusters.")
  static final class Clusters extends Part {
    @Override
    void show(Session session, Form form) {
      List<String> chosen =
          names.isEmpty()
              ? Stream.of(session.named("")).filter(name -> !name.isEmpty()).toList()
              : names;
      List<Kept> clusters =
          (chosen.isEmpty() ? session.shelf().names() : chosen)
              .stream().map(session.shelf()::get).toList();
      if (clusters.isEmpty()) {
        throw new Failure(
            Finding.error(
                "cluster-not-found",
                session.shelf().store().url().toString(),
                "No clusters found. Those that kOps itself keeps here are not listed.",
                "Run `kops create cluster`, or `kops create -f FILE`."));
      }
      if (form == Form.TABLE) {
        clusters(session.report(), clusters);
      } else {
        form.print(session.report(), clusters.stream().map(Kept::cluster).toList());
      }
    }
  }

  @Command(
      name = "instancegroups",
      aliases = {"ig", "instancegroup"},
      description = "Show a cluster's instance groups.")
  static final class Groups extends Part {
    @Override
    void show(Session session, Form form) {
      Kept kept = session.kept("");
      List<Manifest> groups =
          names.isEmpty() ? kept.groups() : names.stream().map(kept::group).toList();
      if (form == Form.TABLE) {
        groups(session.report(), kept, groups);
      } else {
        form.print(session.report(), groups);
      }
    }
  }

  @Command(
      name = "sshpublickeys",
      aliases = {"sshpublickey", "ssh"},
      description = "Show the key with which instances let you in.")
  static final class Keys extends Part {
    @Override
    void show(Session session, Form form) {
      List<Manifest> keys = only(session).all(KopsKind.SSH_CREDENTIAL);
      if (form == Form.TABLE) {
        keys.forEach(key -> session.report().line(Json.text(key.tree().at("/spec/publicKey"))));
      } else {
        form.print(session.report(), keys);
      }
    }
  }

  @Command(name = "instances", description = "Show a cluster's instances, and why any is stale.")
  static final class Instances extends Part {
    @Override
    void show(Session session, Form form) throws InterruptedException {
      try (AwsSite site = session.siteAsItIs(only(session))) {
        List<InstanceRow> rows = site.instances();
        if (form == Form.TABLE) {
          instances(session.report(), rows);
        } else {
          form.printTree(
              session.report(), Json.array().addAll(rows.stream().map(Instances::tree).toList()));
        }
      }
    }

    private static ObjectNode tree(InstanceRow row) {
      return Json.object()
          .put("id", row.id())
          .put("nodeName", row.node())
          .put("status", status(row))
          .set("roles", Json.array().add(row.role()))
          .put("internalIP", row.address())
          .put("instanceGroup", row.group())
          .put("machineType", row.type())
          .put("state", row.state())
          .set("stale", Json.tree(row.stale()));
    }
  }

  static void instances(Report report, List<InstanceRow> rows) {
    report.table(
        List.of(
            "ID",
            "NODE-NAME",
            "READY",
            "STATUS",
            "ROLES",
            "INTERNAL-IP",
            "INSTANCE-GROUP",
            "MACHINE-TYPE",
            "STATE"),
        rows.stream()
            .map(
                row ->
                    List.of(
                        row.id(),
                        row.node().isEmpty() ? "-" : row.node(),
                        row.ready() ? "True" : "False",
                        status(row),
                        row.role(),
                        row.address(),
                        row.group(),
                        row.type(),
                        row.state()))
            .toList());
    rows.stream()
        .filter(row -> !row.stale().isEmpty())
        .forEach(row -> report.line(row.id() + " is stale: " + String.join("; ", row.stale())));
  }

  private static String status(InstanceRow row) {
    return row.stale().isEmpty() ? "UpToDate" : "NeedsUpdate";
  }

  private static void all(Report report, Kept kept, Form form) {
    if (form == Form.TABLE) {
      clusters(report, List.of(kept));
      report.line("");
      groups(report, kept, kept.groups());
    } else {
      form.print(report, kept.manifests());
    }
  }

  private static void clusters(Report report, List<Kept> clusters) {
    report.table(
        List.of("NAME", "CLOUD", "ZONES"),
        clusters.stream()
            .map(
                kept ->
                    List.of(
                        kept.name(),
                        "aws",
                        Session.read(kept)
                            .map(cluster -> zones(cluster.vpc().subnets()))
                            .collect(Collectors.joining())))
            .toList());
  }

  private static void groups(Report report, Kept kept, List<Manifest> chosen) {
    report.table(
        List.of("NAME", "ROLE", "MACHINETYPE", "MIN", "MAX", "ZONES"),
        Session.read(kept)
            .flatMap(
                cluster ->
                    chosen.stream()
                        .flatMap(manifest -> cluster.group(manifest.name()).stream())
                        .map(
                            group ->
                                List.of(
                                    group.name(),
                                    group.role().title(),
                                    group.machine().type(),
                                    Integer.toString(group.scaling().min()),
                                    Integer.toString(group.scaling().max()),
                                    zones(cluster.subnetsOf(group)))))
            .toList());
  }

  private static String zones(List<Subnet> subnets) {
    return subnets.stream()
        .map(Subnet::zone)
        .filter(zone -> !zone.isEmpty())
        .distinct()
        .sorted()
        .collect(Collectors.joining(","));
  }
}
