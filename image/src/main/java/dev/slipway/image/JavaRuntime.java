package dev.slipway.image;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.state.AtomicFiles;
import dev.slipway.core.state.Folders;
import dev.slipway.core.text.Reasons;
import dev.slipway.core.text.Resources;
import dev.slipway.core.text.Sha256;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A folder with Java for Linux, to be copied into the image.
 *
 * @param architecture as registries spell it, such as {@code amd64}
 */
public record JavaRuntime(Path home, String architecture) {
  private static final int OLDEST = 25;
  private static final Map<String, String> ARCHITECTURES =
      Map.of("x86_64", "amd64", "amd64", "amd64", "aarch64", "arm64");

  private static final Pattern NOT_FOR_RUNNING =
      Pattern.compile("(jmods|include|man|demo)/.*|lib/src\\.zip");
  private static final Pattern PROGRAM = Pattern.compile("bin/.*|lib/(jspawnhelper|jexec)");

  /** What Slipway and its libraries use. The package is linked from the same list. */
  private static final String MODULES =
      String.join(",", Resources.text(JavaRuntime.class, "modules.txt").lines().toList());

  /** A JDK or JRE as it is, judged by its {@code release} file. None of it is run. */
  public static JavaRuntime at(Path home) {
    Properties release = new Properties();
    try (Reader in = Files.newBufferedReader(home.resolve("release"))) {
      release.load(in);
    } catch (IOException e) {
      throw unfit(home, "has no readable file named release: " + Reasons.of(e));
    } catch (IllegalArgumentException _) {
      throw unfit(home, "has a release file that is not Java's");
    }
    String system = value(release, "OS_NAME");
    if (!system.equals("Linux") || value(release, "LIBC").equals("musl")) {
      throw unfit(home, "is not Java for Linux with glibc");
    }
    String architecture = ARCHITECTURES.get(value(release, "OS_ARCH"));
    if (architecture == null) {
      throw unfit(home, "is for neither amd64 nor arm64");
    }
    String major = value(release, "JAVA_VERSION").replaceAll("\\D.*", "");
    if (!major.matches("\\d{1,4}") || Integer.parseInt(major) < OLDEST) {
      throw unfit(home, "is older than Java " + OLDEST);
    }
    if (!Files.isRegularFile(home.resolve("bin/java"))) {
      throw unfit(home, "has no bin/java");
    }
    return new JavaRuntime(home, architecture);
  }

  /**
   * Only the modules that Slipway uses, of a JDK that can run here. It is kept in the cache. A
   * runtime without jlink, such as the package's own, is taken as it is.
   */
  public static JavaRuntime linked(Path jdk, Path cache, Consumer<String> status)
      throws IOException, InterruptedException {
    JavaRuntime whole = at(jdk);
    if (!Files.isExecutable(jdk.resolve("bin/jlink"))) {
      return whole;
    }
    String key = Sha256.of(jdk + MODULES + Files.readString(jdk.resolve("release")));
    Path home = cache.resolve("runtime-" + key.substring(0, 16));
    if (!Files.isDirectory(home)) {
      status.accept("Linking a Java runtime");
      AtomicFiles.createFolders(cache);
      Path draft = Files.createTempDirectory(cache, "draft");
      try {
        link(jdk, draft.resolve("runtime"), draft.resolve("log"));
        Files.move(draft.resolve("runtime"), home, StandardCopyOption.ATOMIC_MOVE);
      } catch (IOException e) {
        // Another push may have been first.
        if (!Files.isDirectory(home)) {
          throw e;
        }
      } finally {
        Folders.remove(draft);
      }
    }
    return new JavaRuntime(home, whole.architecture());
  }

  /**
   * The files that it needs to run, by their paths in its folder, and whether each is a program.
   */
  public Map<String, Boolean> files() throws IOException {
    Map<String, Boolean> files = new TreeMap<>();
    filesIn(home).stream()
        .filter(file -> !NOT_FOR_RUNNING.matcher(file).matches())
        .forEach(file -> files.put(file, PROGRAM.matcher(file).matches()));
    return files;
  }

  static List<String> filesIn(Path folder) throws IOException {
    try (Stream<Path> all = Files.walk(folder, FileVisitOption.FOLLOW_LINKS)) {
      return all.filter(Files::isRegularFile)
          .map(file -> folder.relativize(file).toString())
          .sorted()
          .toList();
    }
  }

  private static void link(Path jdk, Path output, Path log)
      throws IOException, InterruptedException {

    Process process =
        new ProcessBuilder(
                jdk.resolve("bin/jlink").toString(),
                "--add-modules=" + MODULES,
                "--no-header-files",
                "--no-man-pages",
                "--output=" + output)
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    try {
      if (process.waitFor() != 0) {
        throw new Failure(
            Finding.error(
                    "jlink-failed",
                    jdk.toString(),
                    "jlink could not make a runtime from " + jdk + ".",
                    "Install this JDK's jmods package, or name a JRE for Linux with --jdk.")
                .withEvidence(Files.readString(log).lines().limit(5).toList()));
      }
    } finally {
      process.destroy();
    }
  }

  private static String value(Properties release, String key) {
    return release.getProperty(key, "").replace("\"", "");
  }

  private static Failure unfit(Path home, String why) {
    return new Failure(
        Finding.error(
            "jdk-unfit",
            home.toString(),
            "%s cannot go into the image, since it %s.".formatted(home, why),
            "Unpack a JRE %d for Linux and the nodes' architecture, and name its folder with --jdk."
                .formatted(OLDEST)));
  }
}
