package dev.slipway.components.catalogue;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.text.Reasons;
import dev.slipway.core.yaml.Yaml;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Reads the entries at a path that a user names. */
final class EntryFiles {
  private EntryFiles() {}

  /** A file, or the YAML files directly in a folder: those below may be charts. */
  static List<Entry> read(Path path, Consumer<Finding> findings) {
    Map<String, Entry> entries = new LinkedHashMap<>();
    for (Path file : files(path, findings)) {
      entry(file, findings)
          .ifPresent(
              entry -> {
                Entry other = entries.put(entry.name(), entry);
                if (other != null) {
                  findings.accept(
                      Finding.error(
                              "entry-twice",
                              entry.name(),
                              other.position().file() + " has an entry of the same name.",
                              "Remove or rename one of the two.")
                          .at(entry.position()));
                }
              });
    }
    return List.copyOf(entries.values());
  }

  private static Optional<Entry> entry(Path file, Consumer<Finding> findings) {
    try {
      return EntryReader.read(
          file.toString(), Yaml.text(file), file.toAbsolutePath().getParent(), findings);
    } catch (Failure e) {
      e.findings().forEach(findings);
      return Optional.empty();
    }
  }

  private static List<Path> files(Path path, Consumer<Finding> findings) {
    if (!Files.isDirectory(path)) {
      return List.of(path);
    }
    String problem = "The folder has no .yaml or .yml file.";
    try (Stream<Path> listed = Files.list(path)) {
      List<Path> files =
          listed
              .filter(file -> file.getFileName().toString().matches("[^.].*\\.ya?ml"))
              .sorted()
              .toList();
      if (!files.isEmpty()) {
        return files;
      }
    } catch (IOException e) {
      problem = "The folder cannot be listed: " + Reasons.of(e) + ".";
    }
    findings.accept(
        Finding.error(
            "no-entries", path.toString(), problem, "Name an entry's file, or a folder of them."));
    return List.of();
  }
}
