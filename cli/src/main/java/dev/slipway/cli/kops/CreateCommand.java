package dev.slipway.cli.kops;

import dev.slipway.aws.kept.Kept;
import dev.slipway.aws.kept.Manifest;
import dev.slipway.aws.spec.Machine;
import dev.slipway.cli.output.Report;
import dev.slipway.cli.output.SlipwayCommand;
import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.json.Json;
import dev.slipway.core.yaml.Yaml;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.node.ObjectNode;

@Command(
    name = "create",
    description = "Store the manifests of files, or write new ones.",
    subcommands = {
      CreateClusterCommand.class,
      CreateCommand.Group.class,
      CreateCommand.Key.class,
      AbsentCommand.Secrets.class
    })
final class CreateCommand extends SlipwayCommand {
  @Mixin Line line = new Line();

  @Option(
      names = {"-f", "--filename"},
      split = ",",
      paramLabel = "FILE",
      description = "A file or a folder; - is standard input.")
  List<String> files = new ArrayList<>();

  @Override
  protected int execute(Report report) throws IOException {
    try (Session session = line.open(invocation(), report)) {
      if (files.isEmpty()) {
        throw wrongUsage(
            "Add -f FILE, or say what to create: cluster, instancegroup or sshpublickey");
      }
      new Filing(session, Filing.Mode.CREATE).store(files, invocation().in());
    }
    return 0;
  }

  static Manifest credential(String cluster, Path publicKey) {
    return Manifest.of(
        "SSHCredential",
        "admin",
        cluster,
        Json.object().put("publicKey", Yaml.text(publicKey).strip()));
  }

  @Command(
      name = "instancegroup",
      aliases = {"ig", "instancegroups"},
      description = "Add an instance group to a stored cluster.")
  static final class Group extends SlipwayCommand {
    @Mixin Line line = new Line();

    @Parameters(paramLabel = "GROUP", description = "Its name.")
    String name = "";

    @Option(
        names = "--role",
        paramLabel = "ROLE",
        description = "Node (the default), ControlPlane or Bastion.")
    String role = "Node";

    @Option(
        names = "--subnet",
        split = ",",
        paramLabel = "NAME",
        description = "Its subnets; else all that suit the role.")
    List<String> subnets = new ArrayList<>();

    @Option(
        names = "--edit",
        arity = "0..1",
        paramLabel = "BOOL",
        description = "Whether to open it in an editor first; true by default.")
    boolean edit = true;

    @Option(names = "--dry-run", description = "Print it, and store nothing.")
    boolean dryRun;

    @Option(
        names = {"-o", "--output"},
        paramLabel = "FORMAT",
        description = "yaml or json, for --dry-run.")
    Form form = Form.YAML;

    @Override
    protected int execute(Report report) throws IOException, InterruptedException {
      try (Session session = line.open(invocation(), report)) {
        Kept kept = session.kept("");
        int size = role.equalsIgnoreCase("Node") ? 2 : 1;
        ObjectNode spec =
            Json.object()
                .put("role", role)
                .put("machineType", Sketch.USUAL_TYPE)
                .put("minSize", size)
                .put("maxSize", size);
        kept.groups().stream()
            .map(Manifest::tree)
            .filter(
                other ->
                    other.at("/spec/image").isString()
                        && Machine.archOf(Json.text(other.at("/spec/machineType"))).equals("amd64"))
            .findFirst()
            .ifPresent(other -> spec.set("image", other.at("/spec/image")));
        subnets.forEach(subnet -> spec.withArrayProperty("subnets").add(subnet));
        Manifest group = Manifest.of("InstanceGroup", name, kept.name(), spec);
        if (kept.has(group)) {
          throw new Failure(
              Finding.error(
                  "already-exists",
                  group.toString(),
                  group + " is in the store already.",
                  "Use `kops edit instancegroup`."));
        }
        if (dryRun) {
          session.checked(kept.with(group), List.of());
          form.print(report, List.of(group));
          return 0;
        }
        if (edit) {
          new Editor(session).edit(kept, group);
        } else {
          session.save(kept.with(group), List.of());
          report.line("Created " + group);
        }
      }
      return 0;
    }
  }

  @Command(name = "sshpublickey", description = "Set the key with which instances let you in.")
  static final class Key extends SlipwayCommand {
    @Mixin Line line = new Line();

    @Parameters(
        arity = "0..1",
        paramLabel = "CLUSTER",
        description = "The cluster, in place of --name.")
    String cluster = "";

    @Option(
        names = {"-i", "--ssh-public-key"},
        required = true,
        paramLabel = "FILE",
        description = "The public key.")
    Path file = Path.of("");

    @Override
    protected int execute(Report report) {
      try (Session session = line.open(invocation(), report)) {
        Kept kept = session.kept(cluster);
        session.save(kept.with(credential(kept.name(), file)), List.of());
        report.line("Stored the key. Instances get it as they are replaced.");
      }
      return 0;
    }
  }
}
