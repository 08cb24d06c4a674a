package dev.slipway.cli.notices;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NoticesTest {
  private static final Path ROOT = Path.of(System.getProperty("slipway.root"));

  @TempDir Path folder;
  private final List<String> jars = new ArrayList<>();

  private static String under(String... licences) {
    return Stream.of(licences)
        .map(name -> "<license><name>" + name + "</name></license>")
        .collect(Collectors.joining("", "<groupId>org.example</groupId><licenses>", "</licenses>"));
  }

  private void publish(String artifact, String pom, Map<String, String> files) throws IOException {
    Path place =
        Files.createDirectories(folder.resolve("repository/org/example/" + artifact + "/1"));
    Files.writeString(place.resolve(artifact + "-1.pom"), "<project>" + pom + "</project>");
    Path jar = place.resolve(artifact + "-1.jar");
    try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(jar))) {
      for (Map.Entry<String, String> file : files.entrySet()) {
        zip.putNextEntry(new ZipEntry(file.getKey()));
        zip.write(file.getValue().getBytes(UTF_8));
      }
    }
    jars.add(jar.toString());
  }

  private List<Library> libraries() throws IOException {
    return Notices.read(
        Files.writeString(folder.resolve("origins"), String.join(File.pathSeparator, jars)),
        folder);
  }

  @Test
  void everyLibraryThatSlipwayRunsWithMayBeShipped() throws IOException {
    Path origins = ROOT.resolve("cli/target/origins");
    assumeTrue(Files.exists(origins), "only a build by Maven lists the libraries");
    List<Library> libraries = Notices.read(origins, ROOT.resolve("config/licenses"));
    assertThat(Notices.obstacles(libraries)).isEmpty();
    assertThat(Notices.text(libraries))
        .contains("info.picocli:picocli:", "INRIA", "Apache MINA SSHD")
        .doesNotContain("org.junit");
  }

  @Test
  void eachTextIsGivenOnceWithAllThatHoldIt() throws IOException {
    publish(
        "a",
        under("The Apache Software License, Version 2.0"),
        Map.of("META-INF/NOTICE", "By Ada\r\n", "x/LICENSE.class", "code"));
    publish(
        "b",
        "<parent><groupId>org.example</groupId><artifactId>a</artifactId><version>1</version></parent>",
        Map.of("META-INF/NOTICE.txt", "By Ada\n", "META-INF/parser-LICENSE", "By Bob"));
    assertThat(Notices.text(libraries()))
        .contains("Apache-2.0    org.example:b:1", "org.example:a:1\norg.example:b:1\n", "By Bob")
        .containsOnlyOnce("By Ada")
        .doesNotContain("code");
  }

  @Test
  void ofSeveralLicencesAKnownOneIsChosen() throws IOException {
    publish("a", under("LGPL-2.1-only", "EPL-2.0"), Map.of());
    assertThat(Notices.text(libraries()))
        .contains("EPL-2.0       org.example:a:1", "org.example:a:1:sources");
  }

  @Test
  void allUnknownAndMissingLicencesAreNamedAtOnce() throws IOException {
    publish("a", under("GPL-3.0"), Map.of("LICENSE", "text"));
    publish("b", "<groupId>org.example</groupId>", Map.of());
    publish("c", under("Apache-2.0 with Commons Clause"), Map.of());
    assertThat(Notices.obstacles(libraries()))
        .satisfiesExactly(
            it -> assertThat(it).contains("org.example:a:1", "GPL-3.0"),
            it -> assertThat(it).contains("org.example:b:1", "no licence"),
            it -> assertThat(it).contains("org.example:c:1", "Commons Clause"));
  }

  @Test
  void aLicenceThatNeedsItsTextGetsItFromASupplement() throws IOException {
    publish("a", under("BSD-3-Clause"), Map.of("META-INF/NOTICE", "not the licence"));
    assertThat(Notices.obstacles(libraries()))
        .singleElement()
        .asString()
        .contains("add org.example to the execution");
    Files.writeString(folder.resolve("org.example.txt"), "Copyright Ada");
    assertThat(Notices.obstacles(libraries())).isEmpty();
    assertThat(Notices.text(libraries())).contains("Copyright Ada");
  }

  @Test
  void aLicenceThatStandsOnlyAtopTheSourcesIsTakenFromThere() throws IOException {
    publish("a", under("BSD-3-Clause"), Map.of("A.class", "code"));
    Path sources = folder.resolve("repository/org/example/a/1/a-1-sources.jar");
    try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(sources))) {
      zip.putNextEntry(new ZipEntry("A.java"));
      zip.write("// By Ada\n// Redistribution and use are free.\npackage a;\n".getBytes(UTF_8));
    }

    assertThat(Notices.obstacles(libraries())).isEmpty();
    assertThat(Notices.text(libraries()))
        .contains("By Ada\nRedistribution and use are free.")
        .doesNotContain("package a;");
  }
}
