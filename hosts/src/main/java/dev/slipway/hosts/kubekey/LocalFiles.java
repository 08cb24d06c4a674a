package dev.slipway.hosts.kubekey;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.slipway.cluster.spec.HostSetup;
import dev.slipway.core.finding.Failure;
import dev.slipway.core.text.Reasons;
import dev.slipway.core.yaml.Field;
import dev.slipway.core.yaml.Yaml;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads the files that a cluster file names, relative to its own folder. */
final class LocalFiles {
  private static final int MEBIBYTES = 64;
  private static final int MOST_MATERIALS = 1000;

  private final Map<String, String> environment;
  private int bytesLeft = MEBIBYTES << 20;

  LocalFiles(Map<String, String> environment) {
    this.environment = environment;
  }

  /** The PEM file that a field names, or "". */
  String pem(Field field) {
    return path(field).map(file -> pem(field, file)).orElse("");
  }

  String pem(Field field, Path file) {
    try {
      String text = new String(bytes(file), UTF_8);
      if (text.contains("-----BEGIN ")) {
        return text;
      }
      field.error("file-not-pem", file + " is not in PEM form.", "Name a PEM certificate or key.");
    } catch (IOException e) {
      unreadable(field, file, e);
    }
    return "";
  }

  /** The text of a YAML file that a field leads to. */
  Optional<String> yaml(Field field, Path file) {
    try {
      // Read for the limit, and for a finding at the field.
      var _ = bytes(file);
      return Optional.of(Yaml.text(file));
    } catch (IOException e) {
      unreadable(field, file, e);
    } catch (Failure failure) {
      failure
          .findings()
          .forEach(it -> field.error(it.code(), file + ": " + it.message(), it.fix()));
    }
    return Optional.empty();
  }

  /** What the folder that a field names holds, in order. */
  List<Path> list(Field field) {
    Optional<Path> folder = path(field);
    if (folder.isEmpty()) {
      return List.of();
    }
    try (Stream<Path> files = Files.list(folder.get())) {
      return files.sorted().toList();
    } catch (IOException e) {
      unreadable(field, folder.get(), e);
      return List.of();
    }
  }

  /** A file under its own name, or a folder's files under the folder's name. */
  List<HostSetup.Material> materials(Field field) {
    Optional<Path> named = path(field);
    if (named.isEmpty()) {
      return List.of();
    }
    Path top = named.get().toAbsolutePath().normalize();
    Path parent = Objects.requireNonNullElse(top.getParent(), top);
    List<HostSetup.Material> materials = new ArrayList<>();
    try (Stream<Path> walk = Files.walk(top, FileVisitOption.FOLLOW_LINKS)) {
      List<Path> found = walk.limit(MOST_MATERIALS + 1).sorted().toList();
      if (found.size() > MOST_MATERIALS) {
        throw new IOException("it holds more than " + MOST_MATERIALS + " files");
      }
      for (Path file : found) {
        if (!Files.isDirectory(file)) {
          materials.add(
              new HostSetup.Material(
                  parent.relativize(file).toString(),
                  Base64.getEncoder().encodeToString(bytes(file)),
                  Files.isExecutable(file)));
        }
      }
    } catch (IOException e) {
      unreadable(field, named.get(), e);
    } catch (UncheckedIOException e) {
      unreadable(field, named.get(), requireNonNull(e.getCause()));
    }
    return materials;
  }

  Optional<Path> path(Field field) {
    String name = field.text();
    if (name.isEmpty()) {
      return Optional.empty();
    }
    try {
      // A key pasted in place of its path must not come back in a finding.
      if (!name.contains("\n") && !name.contains("-----")) {
        String home = environment.getOrDefault("HOME", System.getProperty("user.home"));
        return Optional.of(
            name.startsWith("~/")
                ? Path.of(home, name.substring(2))
                : Path.of(field.position().file()).resolveSibling(name));
      }
    } catch (InvalidPathException _) {
      // Reported below.
    }
    field.error("wrong-type", field.path() + " must be a path.", "Name a file on this machine.");
    return Optional.empty();
  }

  private byte[] bytes(Path file) throws IOException {
    if (Files.exists(file) && !Files.isRegularFile(file)) {
      throw new IOException("it is not a regular file");
    }
    try (InputStream in = Files.newInputStream(file)) {
      byte[] bytes = in.readNBytes(bytesLeft + 1);
      if (bytes.length > bytesLeft) {
        throw new IOException("a cluster's files may hold " + MEBIBYTES + " MiB in all");
      }
      bytesLeft -= bytes.length;
      return bytes;
    }
  }

  private static void unreadable(Field field, Path file, IOException e) {
    field.error(
        "file-unreadable",
        "Cannot read " + file + ": " + Reasons.of(e) + ".",
        "Check the path, which is on this machine and relative to the cluster file.");
  }
}
