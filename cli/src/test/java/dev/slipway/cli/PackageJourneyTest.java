package dev.slipway.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.cli.bundle.Published;
import dev.slipway.core.text.Sha256;
import dev.slipway.testing.Exited;
import dev.slipway.testing.ImageServer;
import dev.slipway.testing.Servers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/**
 * Clones the sources, builds the package there, and deletes the clone. The package then runs from
 * another place, with no Java or Maven in reach. {@code SLIPWAY_PACKAGE} names an archive to try
 * instead.
 */
@Tag("long")
class PackageJourneyTest {
  private static final Path ROOT = Path.of(System.getProperty("slipway.root"));

  /** Makes the JVM fail where it would do without its cache. */
  private static final String ONLY_FROM_THE_CACHE = "JDK_JAVA_OPTIONS=-XX:AOTMode=on";

  @TempDir static Path folder;
  private static Path archive;
  private static Path unpacked;
  private static Path bin;

  @TempDir Path home;

  @BeforeAll
  @Timeout(value = 30, unit = TimeUnit.MINUTES)
  static void buildAndUnpack() throws IOException {
    String given = System.getenv().getOrDefault("SLIPWAY_PACKAGE", "");
    archive = given.isEmpty() ? builtInAClone() : Path.of(given).toAbsolutePath();
    assertThat(Path.of(archive + ".sha256"))
        .hasContent(Sha256.ofFile(archive) + "  " + archive.getFileName());
    unpacked = unpack("it's a café", "-xzf");

    bin = Files.createDirectory(folder.resolve("bin"));
    for (String tool :
        "dirname readlink date uname mkdir mktemp cp touch mv rm setsid".split(" ")) {
      String found =
          Exited.run(new ProcessBuilder("sh", "-c", "command -v " + tool), "").out().strip();
      // macOS has no setsid.
      if (!found.isEmpty()) {
        Files.copy(Path.of(found), bin.resolve(tool));
      }
    }
    for (String name : List.of("slipway", "kk", "kops", "karmadactl")) {
      Files.createSymbolicLink(bin.resolve(name), bin.relativize(unpacked.resolve("slipway")));
    }
  }

  /** The sources as they are now, cloned as Git for Windows would, and with no history to ask. */
  private static Path builtInAClone() {
    String script =
        """
        git init --quiet --bare origin.git
        git --git-dir=origin.git --work-tree="$1" add --all
        git --git-dir=origin.git --work-tree="$1" -c user.name=test -c user.email=test@example.com commit --quiet --no-gpg-sign -m all
        git -c core.autocrlf=true clone --quiet "file://$PWD/origin.git" 'a clone'
        rm -rf 'a clone/.git'
        SLIPWAY_HOME=$PWD/home 'a clone/slipway' check -f 'a clone/cases/lab-3.yaml' >&2
        'a clone/package' dist
        rm -rf 'a clone'
        """;
    ProcessBuilder shell =
        new ProcessBuilder("sh", "-ec", script, "sh", ROOT.toString()).directory(folder.toFile());
    shell.environment().put("JAVA_HOME", System.getProperty("java.home"));
    return Path.of(Exited.run(shell, "", Duration.ofMinutes(25)).successfully().strip());
  }

  private static Path unpack(String place, String flags) throws IOException {
    Path parent = Files.createDirectory(folder.resolve(place));
    Exited.run(new ProcessBuilder("tar", flags, archive.toString()).directory(parent.toFile()), "")
        .successfully();
    Exited.run(new ProcessBuilder("chmod", "-R", "a-w", parent.toString()), "").successfully();
    return parent.resolve(archive.getFileName().toString().replace(".tar.gz", ""));
  }

  /** As root may write anywhere, this is what shows that a read-only place would do. */
  private static List<String> contentsOf(Path tree) throws IOException {
    try (Stream<Path> files = Files.walk(tree)) {
      return files.map(file -> file + " " + file.toFile().lastModified()).sorted().toList();
    }
  }

  /** Runs words as {@code env -i} takes them: variables, and then a program and its arguments. */
  private Exited run(Object... words) {
    ProcessBuilder program =
        new ProcessBuilder(
                "env", "-i", "PATH=" + bin, "HOME=" + home, "SLIPWAY_MIRROR=" + home.toUri())
            .directory(home.toFile());
    Stream.of(words)
        .flatMap(word -> word instanceof List<?> list ? list.stream() : Stream.of(word))
        .forEach(word -> program.command().add(word.toString()));
    return Exited.run(program, "");
  }

  @Test
  void itChecksEachKindOfFileFromItsCache() {
    for (String file : List.of("lab-5.yaml", "aws-one-worker.yaml", "auditing-reinstall.yaml")) {
      assertThat(
              run(
                      ONLY_FROM_THE_CACHE,
                      "slipway",
                      "check",
                      "-f",
                      ROOT.resolve("cases").resolve(file))
                  .successfully())
          .contains("passes");
    }
    assertThat(home.resolve(".cache/slipway/jars")).doesNotExist();
  }

  @Test
  void itStartsWithNoVariableAtAll() {
    ProcessBuilder bare =
        new ProcessBuilder("env", "-i", unpacked.resolve("slipway").toString(), "--version");
    assertThat(Exited.run(bare, "").successfully()).startsWith("slipway ");
  }

  @Test
  void theCacheStillServesWhereTheTimesOfTheFilesWereLost() throws IOException {
    Path copy = unpack("without times", "-xmzf");
    List<String> before = contentsOf(copy);
    for (int start = 0; start < 2; start++) {
      assertThat(run(ONLY_FROM_THE_CACHE, copy.resolve("slipway"), "--version").successfully())
          .startsWith("slipway ");
    }
    assertThat(run("XDG_CACHE_HOME=/dev/null", copy.resolve("slipway"), "--version"))
        .matches(slower -> slower.out().startsWith("slipway ") && slower.err().isEmpty());
    assertThat(contentsOf(copy)).isEqualTo(before);
  }

  @Test
  void linksTakeTheCommandsOfTheirNamesakes() {
    run("kk", "create", "config").successfully();
    assertThat(home.resolve("config-sample.yaml")).isNotEmptyFile();
    assertThat(run("kops", "--help").successfully()).startsWith("Usage: slipway kops");
    Exited version = run("JDK_JAVA_OPTIONS=-XshowSettings:properties", "karmadactl", "version");
    assertThat(version.successfully()).startsWith("karmadactl version");
    // What a kubeconfig's credential plugin is told to run
    assertThat(version.err())
        .containsPattern("slipway.launcher = /.*/" + unpacked.getFileName() + "/slipway\n");
  }

  @Test
  void itHoldsItsManualAndItsNotices() {
    for (String file :
        List.of(
            "README.md",
            "LICENSE",
            "NOTICE",
            "docs/install.md",
            "completions/_slipway",
            "program/java/legal/java.base/LICENSE")) {
      assertThat(unpacked.resolve(file)).isNotEmptyFile();
    }
    assertThat(unpacked.resolve("THIRD-PARTY-NOTICES"))
        .content()
        .contains("info.picocli:picocli:", "Apache MINA SSHD");
  }

  @Test
  void itRunsALocalFleet() throws IOException {
    List<String> before = contentsOf(unpacked);
    // Only to take the fleet down, should this test be killed.
    try (Slipway janitor = new Slipway()) {
      List<String> slipway =
          List.of(
              "SLIPWAY_HOME=" + janitor.home(),
              "SLIPWAY_BINARIES=" + Servers.binaries(),
              "slipway");
      run(slipway, "up", "--members", "2", "--pull", "1").successfully();
      run(slipway, "kubectl", "apply", "-f", unpacked.resolve("examples/nginx.yaml"))
          .successfully();
      run(slipway, "kubectl", "rollout", "status", "deployment/nginx").successfully();
      assertThat(
              ProcessHandle.of(janitor.processes().get("hub-controllers"))
                  .orElseThrow()
                  .info()
                  .command()
                  .orElseThrow())
          .endsWith(unpacked.getFileName() + "/program/java/bin/java");
      run(slipway, "down").successfully();
      assertThat(janitor.processes()).isEmpty();
    }
    assertThat(contentsOf(unpacked)).isEqualTo(before);
  }

  @Test
  @EnabledOnOs(
      value = OS.LINUX,
      architectures = "amd64",
      disabledReason = "the mirror has programs for amd64 Linux")
  void itPutsItselfIntoAnImageAndIntoABundleThatRuns() throws IOException {
    try (ImageServer registry = new ImageServer()) {
      List<String> slipway = new ArrayList<>();
      Published.in(home, registry).forEach((name, value) -> slipway.add(name + "=" + value));
      slipway.addAll(List.of("PATH=" + bin, "slipway"));

      assertThat(run(slipway, "image", "push", registry.host(), "--base", "scratch").successfully())
          .contains("@sha256:");
      Path cluster = Files.writeString(home.resolve("cluster.yaml"), Published.CLUSTER);
      Exited packed =
          run(
              slipway,
              "bundle",
              "create",
              "-f",
              cluster,
              "--from",
              registry.host(),
              "--no-packages");
      assertThat(packed.successfully() + packed.err()).doesNotContain("java-left-out");
    }
    Exited.run(new ProcessBuilder("tar", "-xf", "slipway-bundle.tar").directory(home.toFile()), "")
        .successfully();
    run("slipway-bundle/slipway", "bundle", "verify", "slipway-bundle").successfully();
  }
}
