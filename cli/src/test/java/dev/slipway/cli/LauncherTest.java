package dev.slipway.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.core.json.Json;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs the real script and the real program. Only Maven is played, by a script that copies a jar.
 */
class LauncherTest {
  private static final Path ROOT = Path.of(System.getProperty("slipway.root"));

  @TempDir Path folder;
  private Path checkout;
  private Path source;

  @BeforeEach
  void makeACheckout() throws IOException {
    checkout = folder.resolve("a checkout");
    for (String file :
        List.of(
            "slipway",
            "scripts/build.sh",
            "scripts/toolchain.sh",
            "cli/src/main/resources/dev/slipway/cli/launcher/start.sh",
            ".mvn/jvm.config",
            "pom.xml",
            "cli/pom.xml")) {
      Files.createDirectories(checkout.resolve(file).getParent());
      Files.copy(ROOT.resolve(file), checkout.resolve(file), StandardCopyOption.COPY_ATTRIBUTES);
    }
    source =
        Files.writeString(
            Files.createDirectories(checkout.resolve("cli/src/main")).resolve("source"), "one");

    Path bin = Files.createDirectory(folder.resolve("bin"));
    Files.createSymbolicLink(bin.resolve("link"), Path.of("../a checkout/slipway"));
    Path maven =
        Files.writeString(
            bin.resolve("mvn"),
            """
            #!/bin/sh
            echo built >>builds
            echo chatter
            if grep -q broken cli/src/main/source; then echo 'a compiler error'; exit 1; fi
            mkdir -p .build/maven/program/lib && cp program.jar .build/maven/program/lib/
            """);
    assertThat(maven.toFile().setExecutable(true)).isTrue();

    Manifest manifest = new Manifest();
    manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
    manifest
        .getMainAttributes()
        .put(
            Attributes.Name.CLASS_PATH,
            Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                .map(entry -> Path.of(entry).toUri().toString())
                .collect(Collectors.joining(" ")));
    new JarOutputStream(Files.newOutputStream(checkout.resolve("program.jar")), manifest).close();
  }

  private Process start(String... arguments) throws IOException {
    return startAs("link", arguments);
  }

  private Process startAs(String link, String... arguments) throws IOException {
    ProcessBuilder launcher =
        new ProcessBuilder(folder.resolve("bin").resolve(link).toString())
            .directory(folder.toFile());
    launcher.command().addAll(List.of(arguments));
    launcher
        .environment()
        .put("PATH", folder.resolve("bin") + File.pathSeparator + System.getenv("PATH"));
    launcher.environment().put("JAVA_HOME", System.getProperty("java.home"));
    launcher.environment().put("SLIPWAY_HOME", folder.resolve("home").toString());
    return launcher.start();
  }

  private static Run finish(Process process) throws IOException, InterruptedException {
    String out = new String(process.getInputStream().readAllBytes(), UTF_8);
    String err = new String(process.getErrorStream().readAllBytes(), UTF_8);
    return new Run(process.waitFor(), out, err);
  }

  private List<Path> builds() throws IOException {
    try (Stream<Path> entries = Files.list(checkout.resolve(".build"))) {
      return entries.filter(entry -> Files.isDirectory(entry.resolve("lib"))).toList();
    }
  }

  @Test
  void runsAtTheSameTimeShareOneBuildAndKeepTheirOwnOutput() throws Exception {
    Process first = start("--version");
    Process second = start("two words", "-o", "json");
    assertThat(finish(first).out()).matches("slipway \\S+\n");
    Run wrong = finish(second);
    assertThat(wrong.exitCode()).isEqualTo(2);
    assertThat(Json.text(wrong.json().at("/findings/0/message"))).contains("'two words'");
    assertThat(checkout.resolve("builds")).hasContent("built");
  }

  @Test
  void aChangeIsBuiltBesideTheOldBuildWhichGoesOnceNobodyUsesIt() throws Exception {
    finish(start("--version"));
    Path running = builds().getFirst();
    Files.setLastModifiedTime(running.resolve("used"), FileTime.fromMillis(0));
    Path unused = Files.createDirectories(running.resolveSibling("1-1/lib"));
    // It waits for input, and has the build in its command line as a hub has.
    Process user =
        new ProcessBuilder("sh", "-c", "read line", running + "/lib/program.jar").start();
    try {
      Files.writeString(source, "two");
      assertThat(finish(start("--version")).exitCode()).isZero();
    } finally {
      user.destroy();
    }
    assertThat(builds()).hasSize(2).contains(running);
    assertThat(unused).doesNotExist();
  }

  @Test
  void aLinkNamedKkTakesKubeKeysCommands() throws Exception {
    Files.createSymbolicLink(folder.resolve("bin/kk"), Path.of("link"));
    assertThat(finish(startAs("kk", "create", "config")).exitCode()).isZero();
    assertThat(folder.resolve("config-sample.yaml")).isNotEmptyFile();
  }

  @Test
  void aLinkNamedAsKubectlsPluginTakesKarmadactlsCommands() throws Exception {
    Files.createSymbolicLink(folder.resolve("bin/kubectl-karmada"), Path.of("link"));
    assertThat(finish(startAs("kubectl-karmada", "version")).out())
        .startsWith("karmadactl version");
  }

  @Test
  void aFailedBuildShowsItsLogAndRunsNothing() throws Exception {
    Files.writeString(source, "broken");
    Run run = finish(start("--version"));
    assertThat(run.exitCode()).isEqualTo(1);
    assertThat(run.out()).isEmpty();
    assertThat(run.err()).contains("a compiler error", "build.log");
  }
}
