package dev.slipway.cli.init;

import dev.slipway.cli.output.Report;
import dev.slipway.cli.output.ReportingCommand;
import dev.slipway.components.catalogue.Catalogue;
import dev.slipway.core.json.Json;
import dev.slipway.core.text.Prose;
import dev.slipway.core.yaml.Words;
import dev.slipway.schemas.Kind;
import dev.slipway.schemas.Schemas;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

@Command(name = "schema", description = "Print or write JSON Schemas of the files, for editors.")
public final class SchemaCommand extends ReportingCommand {
  private static final String ANY = "any";

  private record Listed(String name, String apiVersion, String kind) {}

  @Parameters(
      arity = "0..1",
      paramLabel = "KIND",
      description =
          "One that --list names. The default, "
              + ANY
              + ", picks by each document's apiVersion and kind.")
  String wanted = "";

  @Option(
      names = "--to",
      paramLabel = "FOLDER",
      description =
          "Write that schema there, or with no KIND all of them, in place of older copies.")
  @Nullable Path folder;

  @Option(names = "--list", description = "Name the kinds that have a schema.")
  boolean list;

  @Option(
      names = "--catalog",
      paramLabel = "PATH",
      description =
          "A catalogue entry of your own, or a folder of them, whose settings a ClusterConfiguration may have. May be repeated.")
  List<Path> entries = new ArrayList<>();

  @Override
  protected void run(Report report) throws IOException {
    if (list && (folder != null || !wanted.isEmpty())) {
      throw wrongUsage("--list takes neither a KIND nor --to");
    }
    Schemas schemas =
        new Schemas(
            entries.isEmpty() ? List.of() : Catalogue.builtIn().with(entries).ownSettings());
    Optional<Kind> kind =
        wanted.isEmpty() || wanted.equalsIgnoreCase(ANY)
            ? Optional.empty()
            : Optional.of(find(schemas.kinds()));
    if (list) {
      list(schemas.kinds(), report);
    } else if (folder == null) {
      JsonNode schema = kind.map(schemas::of).orElseGet(schemas::ofAll);
      report.field("schema", schema);
      Json.pretty(schema).lines().forEach(report::line);
    } else {
      Map<String, JsonNode> files = new LinkedHashMap<>();
      if (kind.isEmpty()) {
        files.put(SchemaFiles.OF_ALL, schemas.ofAll());
      }
      (wanted.isEmpty() ? schemas.kinds().stream() : kind.stream())
          .forEach(each -> files.put(SchemaFiles.name(each.word()), schemas.of(each)));
      write(folder, files, report);
    }
  }

  private Kind find(List<Kind> kinds) {
    List<Kind> found =
        kinds.stream()
            .filter(
                kind ->
                    kind.word().equalsIgnoreCase(wanted) || kind.name().equalsIgnoreCase(wanted))
            .toList();
    if (found.size() > 1) {
      throw wrongUsage(
          "There are several of that kind: name one of "
              + Prose.list(found.stream().map(Kind::word).toList()));
    }
    if (found.isEmpty()) {
      throw wrongUsage(
          "No schema is called '%s'. %s`slipway schema --list` names them all"
              .formatted(
                  wanted, Words.didYouMean(wanted, kinds.stream().map(Kind::word).toList())));
    }
    return found.getFirst();
  }

  private static void list(List<Kind> kinds, Report report) {
    List<Listed> listed =
        kinds.stream()
            .map(kind -> new Listed(kind.word(), kind.apiVersions().getFirst(), kind.name()))
            .toList();
    report.field("kinds", listed);
    report.table(
        List.of("NAME", "APIVERSION", "KIND"),
        listed.stream().map(each -> List.of(each.name(), each.apiVersion(), each.kind())).toList());
  }

  private static void write(Path folder, Map<String, JsonNode> files, Report report)
      throws IOException {
    Files.createDirectories(folder);
    List<String> written = new ArrayList<>();
    for (Map.Entry<String, JsonNode> file : files.entrySet()) {
      written.add(
          Files.writeString(folder.resolve(file.getKey()), SchemaFiles.text(file.getValue()))
              .toString());
    }
    report.field("files", written);
    report.line(
        written.size() == 1
            ? "Wrote " + written.getFirst() + "."
            : "Wrote %d schemas to %s. %s serves any file, also one of several documents."
                .formatted(written.size(), folder, SchemaFiles.OF_ALL));
  }
}
