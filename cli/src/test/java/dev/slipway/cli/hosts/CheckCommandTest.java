package dev.slipway.cli.hosts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.slipway.cli.Run;
import dev.slipway.core.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class CheckCommandTest {
  private static final Path CASES = Path.of(System.getProperty("slipway.root"), "cases");
  private static final Path KUBESPHERE = CASES.resolve("kubesphere-3.3-on-1.25.yaml");

  @TempDir Path home;

  private Run check(Path file, String... more) {
    return Run.of(
        Map.of("SLIPWAY_HOME", home.toString(), "XDG_CACHE_HOME", home + "/cache"),
        Stream.concat(Stream.of("check", "-o", "json", "-f", file.toString()), Stream.of(more))
            .toArray(String[]::new));
  }

  private static List<JsonNode> errors(Run run) {
    return Json.items(run.json().path("findings"))
        .filter(finding -> Json.text(finding.path("severity")).equals("error"))
        .toList();
  }

  @Test
  void reportsSixMistakesAtOnce() {
    Run run = check(CASES.resolve("six-mistakes.yaml"));
    assertThat(run.exitCode()).isEqualTo(1);
    assertThat(errors(run))
        .map(error -> Json.number(error.path("line")))
        .containsExactly(9L, 13L, 18L, 19L, 27L, 28L);
    assertThat(errors(run)).map(error -> Json.text(error.path("fix"))).noneMatch(String::isBlank);
    // Whether the release has reached its end of life depends on the day.
    assertThat(run.codes()).filteredOn(code -> !code.contains("end-of-life")).hasSize(6);
    assertThat(run.out())
        .contains("'maxPods'", "'flannel'", "node3")
        .doesNotContain("lab-password");
  }

  @Test
  void addonsAreJudgedWithoutBeingFetched() throws IOException {
    Files.writeString(home.resolve("map.yaml"), "kind: ConfigMap");
    String addons =
        """

        spec:
          addons:
          - {name: near, sources: {yaml: {path: [map.yaml]}}}
          - {name: far, sources: {yaml: {path: ["https://files.invalid/a.yaml"]}}}
        """;
    Path file =
        Files.writeString(
            home.resolve("cluster.yaml"),
            Files.readString(CASES.resolve("lab-3.yaml")).replace("\nspec:\n", addons));

    assertThat(check(file).codes()).contains("addon-manifest", "addon-not-fetched");
    assertThat(check(file, "--skip-addons").exitCode()).isZero();
  }

  @ParameterizedTest
  @ValueSource(strings = {"lab-3.yaml", "lab-5.yaml"})
  void passesTheLabCases(String file) {
    Run run = check(CASES.resolve(file), "--name", "other", "--with-kubernetes", "v1.34.1");
    assertThat(run.exitCode()).as(run.out()).isZero();
    assertThat(Json.text(run.json().at("/clusters/0/name"))).isEqualTo("other");
    assertThat(Json.text(run.json().at("/clusters/0/kubernetes"))).isEqualTo("v1.34.1");
  }

  @Test
  void kubeSphereIsAnErrorUntilItIsAccepted() {
    Run run = check(KUBESPHERE);
    assertThat(errors(run))
        .singleElement()
        .asString()
        .contains(
            "v3.3.0", "batch/v1beta1", "1.25", "instead", "--accept kubesphere-not-installed");
    assertThat(run.out()).contains("end-of-life");
    Run accepted = check(KUBESPHERE, "--accept", "kubesphere-not-installed");
    assertThat(accepted.exitCode()).isZero();
    assertThat(accepted.codes())
        .contains("kubesphere-not-installed")
        .doesNotContain("accept-unused");
  }

  @Test
  void warnsOfACodeThatOverrulesNothing() {
    Run run = check(CASES.resolve("six-mistakes.yaml"), "--accept", "misspelt-key,nothing");
    assertThat(errors(run)).hasSize(6);
    assertThat(run.codes()).contains("accept-refused", "accept-unused");
  }

  @Test
  void aNameIsForOneCluster() {
    assertThat(check(CASES, "--name", "one").codes()).contains("name-ambiguous");
  }

  @Test
  void aValueThatCannotBeReadIsNotJudgedAgain() throws IOException {
    String text =
        Files.readString(CASES.resolve("lab-3.yaml")).replace("10.77.0.12", "node2.example.com");
    assertThat(errors(check(Files.writeString(home.resolve("named.yaml"), text))))
        .map(error -> Json.text(error.path("code")))
        .containsExactly("internal-address-missing");
  }

  @Test
  void nothingToReadIsAnError() throws IOException {
    assertThat(check(Files.writeString(home.resolve("note"), "some text")).codes())
        .contains("no-documents");
    assertThat(check(home.resolve("absent.yaml")).codes()).containsExactly("file-unreadable");
    assertThat(check(home).codes()).contains("no-documents");
  }

  @Test
  void realFilesGetFindingsAndNoCrash() throws IOException {
    String corpus = System.getenv("SLIPWAY_CORPUS");
    assumeTrue(corpus != null, "SLIPWAY_CORPUS does not name a folder of real users' files");
    try (Stream<Path> files = Files.walk(Path.of(corpus))) {
      assertThat(files.filter(file -> file.toString().endsWith(".yaml")))
          .isNotEmpty()
          .allSatisfy(
              file -> {
                Run run = check(file);
                assertThat(Json.items(run.json().path("findings")))
                    .as("%s", file)
                    .isNotEmpty()
                    .allMatch(finding -> finding.has("line"));
                assertThat(run.out()).doesNotContain("changeme");
              });
    }
  }
}
