package dev.slipway.core.yaml;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.text.Reasons;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds and parses the files that a command line names. */
public final class Sources {
  private static final Pattern YAML = Pattern.compile("(?i)[^.].*\\.(ya?ml|json)");

  /** How the names of JSON Schemas end. They are for editors, and describe nothing to apply. */
  public static final String SCHEMA = ".schema.json";

  private Sources() {}

  /** A folder stands for the YAML and JSON files directly in it, as with kubectl. */
  public static List<Document> read(List<Path> filesOrFolders, Consumer<Finding> findings) {
    Set<Path> seen = new HashSet<>();
    List<Document> documents = new ArrayList<>();
    for (Path named : filesOrFolders) {
      for (Path file : Files.isDirectory(named) ? filesIn(named, findings) : List.of(named)) {
        try {
          if (seen.add(file.toAbsolutePath().normalize())) {
            documents.addAll(Yaml.read(file));
          }
        } catch (Failure e) {
          e.findings().forEach(findings);
        }
      }
    }
    return documents;
  }

  private static List<Path> filesIn(Path folder, Consumer<Finding> findings) {
    try (Stream<Path> listing = Files.list(folder)) {
      List<Path> entries = listing.sorted().toList();
      entries.stream()
          .filter(
              entry ->
                  Files.isDirectory(entry)
                      && !name(entry).startsWith(".")
                      && !holdsOnlySchemas(entry))
          .forEach(
              inner ->
                  findings.accept(
                      Finding.info(
                          "folder-skipped",
                          inner.toString(),
                          "Folders within a folder are not read.",
                          "Name it with another -f to have it read.")));
      return entries.stream()
          .filter(
              entry ->
                  Files.isRegularFile(entry)
                      && YAML.matcher(name(entry)).matches()
                      && !name(entry).endsWith(SCHEMA))
          .toList();
    } catch (IOException e) {
      findings.accept(
          Finding.error(
              "file-unreadable",
              folder.toString(),
              "Cannot read " + folder + ": " + Reasons.of(e) + ".",
              "Check the path and its permissions."));
      return List.of();
    }
  }

  private static boolean holdsOnlySchemas(Path folder) {
    try (Stream<Path> listing = Files.list(folder)) {
      List<String> names = listing.map(Sources::name).toList();
      return !names.isEmpty() && names.stream().allMatch(name -> name.endsWith(SCHEMA));
    } catch (IOException _) {
      return false;
    }
  }

  private static String name(Path path) {
    return String.valueOf(path.getFileName());
  }
}
