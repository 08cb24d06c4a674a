package dev.slipway.cli.init;

import dev.slipway.aws.kops.KopsFiles;
import dev.slipway.cli.output.Report;
import dev.slipway.cli.output.ReportingCommand;
import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.text.Prose;
import dev.slipway.core.yaml.Document;
import dev.slipway.core.yaml.Sources;
import dev.slipway.core.yaml.Yaml;
import dev.slipway.fleetfile.spec.FleetReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "init", description = "Write a commented folder to start a fleet from.")
public final class InitFolderCommand extends ReportingCommand {
  private static final Pattern NAME = Pattern.compile("[a-z0-9]([-a-z0-9]{0,46}[a-z0-9])?");
  private static final String NAME_FORM = "up to 48 lower-case letters, digits and inner hyphens";
  private static final String USUAL_NAME = "fleet";
  private static final String USUAL_ZONE = "us-east-1a";
  private static final int MOST_CLUSTERS = 20;

  @Parameters(
      arity = "0..1",
      paramLabel = "FOLDER",
      description = "Where to write it. Default: " + USUAL_NAME + ".")
  Path folder = Path.of(USUAL_NAME);

  @Option(
      names = "--on",
      paramLabel = "WHAT",
      description =
          "What the clusters run on: local (the default, which needs no machines), ssh or aws.")
  Starter.Ground ground = Starter.Ground.LOCAL;

  @Option(
      names = "--clusters",
      paramLabel = "N|NAME,...",
      description = "How many clusters, or their names. Default: east,west.")
  String clusters = "east,west";

  @Option(
      names = "--name",
      paramLabel = "NAME",
      description = "The fleet's name. Default: the folder's.")
  String name = "";

  @Option(
      names = "--zone",
      paramLabel = "ZONE",
      description = "The clusters' zone on AWS. Default: " + USUAL_ZONE + ".")
  String zone = "";

  @Option(
      names = "--components",
      description =
          "Add a ClusterConfiguration, which gives real clusters a console and monitoring.")
  boolean components;

  @Override
  protected void run(Report report) throws IOException {
    Starter starter = starter();
    NewFiles documents = new NewFiles(folder, starter.files());
    refuseMistakes(documents.texts());
    refuseToOverwrite(documents);
    reportStrangers(documents, report);
    NewFiles forEditors = new NewFiles(folder, SchemaFiles.forEditors());
    forEditors
        .inTheWay()
        .forEach(
            file ->
                report.add(
                    Finding.info(
                        "file-kept",
                        file.toString(),
                        file + " exists, and is left as it is.",
                        "docs/editors.md says how to renew the schema, and how to point an editor at it.")));
    List<Path> written = new ArrayList<>(documents.write());
    written.addAll(forEditors.write());

    List<String> next = next(starter);
    report.field("folder", folder.toString());
    report.field("files", written.stream().map(Path::toString).toList());
    report.field("next", next);
    report.line(written.isEmpty() ? "The files are there already." : "Wrote:");
    written.forEach(file -> report.line("  " + file));
    report.line("");
    report.line(
        switch (ground) {
          case LOCAL -> "It needs no machines. Next:";
          case SSH ->
              "Put your hosts' addresses in %s. Then:"
                  .formatted(
                      Prose.list(starter.members().stream().map(Starter::clusterFile).toList()));
          case AWS ->
              "AWS charges for what this builds. With your credentials, and a bucket of yours in KOPS_STATE_STORE:";
        });
    next.forEach(command -> report.line("  " + command));
  }

  private Starter starter() {
    if (!name.isEmpty() && !NAME.matcher(name).matches()) {
      throw wrongUsage("--name takes " + NAME_FORM);
    }
    if (!zone.isEmpty() && (ground != Starter.Ground.AWS || !NAME.matcher(zone).matches())) {
      throw wrongUsage("--zone goes with --on aws, and takes one zone such as " + USUAL_ZONE);
    }
    if (components && ground == Starter.Ground.LOCAL) {
      throw wrongUsage(
          "--components needs --on ssh or --on aws: no container runs on a simulated member");
    }
    return new Starter(
        name.isEmpty() ? nameOf(folder) : name,
        members(),
        ground,
        zone.isEmpty() ? USUAL_ZONE : zone,
        components);
  }

  private static String nameOf(Path folder) {
    String name =
        Objects.toString(folder.toAbsolutePath().normalize().getFileName(), "")
            .toLowerCase(Locale.ROOT)
            .replaceAll("[^a-z0-9]+", "-")
            .replaceAll("^-|-$", "");
    return NAME.matcher(name).matches() ? name : USUAL_NAME;
  }

  private List<String> members() {
    List<String> members =
        clusters.matches("\\d+")
            ? IntStream.rangeClosed(1, clusters.length() > 2 ? 0 : Integer.parseInt(clusters))
                .mapToObj(i -> "member" + i)
                .toList()
            : Stream.of(clusters.split(",", -1)).map(String::strip).toList();
    if (members.isEmpty() || members.size() > MOST_CLUSTERS) {
      throw wrongUsage("--clusters takes from 1 to " + MOST_CLUSTERS + " clusters");
    }
    if (!members.stream().allMatch(NAME.asMatchPredicate())
        || Set.copyOf(members).size() < members.size()) {
      throw wrongUsage("--clusters takes a number, or different names of " + NAME_FORM);
    }
    return members;
  }

  /** The readers know best which names and zones there can be. */
  private void refuseMistakes(Map<String, String> texts) {
    List<Document> documents =
        texts.entrySet().stream()
            .flatMap(file -> Yaml.read(file.getKey(), file.getValue()).stream())
            .toList();
    List<Finding> findings =
        new ArrayList<>(KopsFiles.of(documents, LocalDate.now(ZoneOffset.UTC)).findings());
    var _ = FleetReader.read(documents.getFirst(), Map.of(), findings::add);
    findings.stream()
        .filter(Finding::isError)
        .findFirst()
        .ifPresent(
            error -> {
              throw wrongUsage(
                  "These options make no valid folder. " + error.message() + " " + error.fix());
            });
  }

  private void refuseToOverwrite(NewFiles documents) {
    if (Files.exists(folder) && !Files.isDirectory(folder)) {
      throw new Failure(exists(folder));
    }
    List<Path> inTheWay = documents.inTheWay();
    if (!inTheWay.isEmpty()) {
      throw new Failure(inTheWay.stream().map(InitFolderCommand::exists).toList());
    }
  }

  private static Finding exists(Path file) {
    return Finding.error(
        "file-exists",
        file.toString(),
        file + " exists, so nothing was written.",
        "Name another folder, or move that file away.");
  }

  private void reportStrangers(NewFiles documents, Report report) {
    List<String> others =
        (Files.isDirectory(folder) ? Sources.read(List.of(folder), _ -> {}) : List.<Document>of())
            .stream()
                .map(
                    document -> String.valueOf(Path.of(document.position("").file()).getFileName()))
                .filter(file -> !documents.texts().containsKey(file))
                .distinct()
                .toList();
    if (!others.isEmpty()) {
      report.add(
          Finding.warning(
              "folder-not-empty",
              folder.toString(),
              "The folder also holds %s, which `apply` would take as part of this fleet."
                  .formatted(Prose.list(others)),
              "Move away what does not belong to it."));
    }
  }

  private List<String> next(Starter starter) {
    String path =
        Prose.shell(
            folder.toString().isEmpty() || folder.toString().startsWith("-")
                ? "./" + folder
                : folder.toString());
    String apply = "slipway apply -f " + path;
    String why = "slipway fleet why deployment/web";
    return starter.ground() == Starter.Ground.LOCAL
        ? List.of(apply, why, "slipway delete -f " + path)
        : List.of("slipway check -f " + path, apply, why);
  }
}
