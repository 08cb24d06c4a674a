package dev.slipway.cli.bundle;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slipway.bundle.archive.BundleWriter;
import dev.slipway.cli.output.Report;
import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.state.Folders;
import dev.slipway.core.text.Resources;
import dev.slipway.image.JavaRuntime;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.jspecify.annotations.Nullable;

/**
 * Puts Slipway itself into a bundle: its classes, a Java runtime, and a script that starts them.
 */
record OwnFiles(BundleWriter writer, Map<String, String> environment, Report report) {
  private static final String JAVA = "program/java/";

  void add(@Nullable Path jdk) throws IOException, InterruptedException {
    int folders = 0;
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator)) {
      Path path = Path.of(entry);
      if (Files.isRegularFile(path)) {
        var _ = writer.add("program/lib/" + path.getFileName(), path, false);
      } else if (!entry.isEmpty() && Files.isDirectory(path)) {
        folders++;
        writer.add("program/lib/classes-" + folders + ".jar", jarOf(path), false);
      }
    }
    JavaRuntime runtime = jdk == null ? linked() : JavaRuntime.at(jdk);
    if (runtime != null) {
      runtime
          .files()
          .forEach(
              (file, executable) ->
                  writer.add(JAVA + file, runtime.home().resolve(file), executable));
    }
    writer.add("program/start.sh", script("start.sh"), false);
    writer.add("slipway", script("slipway.sh"), true);
  }

  private static byte[] script(String name) {
    return Resources.text(OwnFiles.class, "/dev/slipway/cli/launcher/" + name).getBytes(UTF_8);
  }

  private @Nullable JavaRuntime linked() throws IOException, InterruptedException {
    try {
      return JavaRuntime.linked(
          Path.of(System.getProperty("java.home")),
          Folders.of(environment).cache().resolve("image"),
          report::note);
    } catch (Failure failure) {
      report.add(
          Finding.warning(
                  "java-left-out",
                  "Java",
                  "The bundle has no Java runtime, so its Slipway needs Java 25 where it runs.",
                  "Name a JRE 25 for Linux with --jdk.")
              .withEvidence(failure.findings().stream().map(Finding::message).toList()));
      return null;
    }
  }

  /** For a Slipway that runs from a build's folders of classes. */
  private static byte[] jarOf(Path folder) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream jar = new ZipOutputStream(bytes);
        Stream<Path> all = Files.walk(folder)) {
      for (Path file : all.filter(Files::isRegularFile).sorted().toList()) {
        ZipEntry entry = new ZipEntry(folder.relativize(file).toString());
        entry.setTimeLocal(LocalDate.of(2000, 1, 1).atStartOfDay());
        jar.putNextEntry(entry);
        Files.copy(file, jar);
      }
    }
    return bytes.toByteArray();
  }
}
