package dev.slipway.cli.init;

import static org.assertj.core.api.Assertions.assertThat;

import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.slipway.cli.Run;
import dev.slipway.core.json.Json;
import dev.slipway.core.yaml.Sources;
import dev.slipway.core.yaml.Yaml;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class InitFolderCommandTest {
  /** The last of these comes with the calendar. */
  private static final List<String> EXPECTED =
      List.of("address-placeholder", "kubesphere-stand-in", "kubernetes-end-of-life");

  @TempDir Path scratch;

  private Path folder() {
    return scratch.resolve("My Shop");
  }

  /** Downloads are pinned to an empty folder. */
  private Run slipway(String... arguments) {
    return Run.of(
        Map.of(
            "SLIPWAY_HOME",
            scratch.resolve("home").toString(),
            "XDG_CACHE_HOME",
            scratch.resolve("cache").toString(),
            "HOME",
            scratch.toString(),
            "SLIPWAY_MIRROR",
            scratch.resolve("mirror").toUri().toString()),
        Stream.concat(Stream.of(arguments), Stream.of("-o", "json")).toArray(String[]::new));
  }

  private Run init(String options) {
    return slipway(
        Stream.concat(
                Stream.of("init", folder().toString()),
                Stream.of(options.split(" ")).filter(word -> !word.isEmpty()))
            .toArray(String[]::new));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      --on local | 0
      --clusters 1 | 0
      --clusters no,1e3,null --name 007 | 0
      --on ssh | 2
      --on ssh --clusters 20 | 20
      --on ssh --clusters fleet,off --components | 2
      --on aws | 2
      --on aws --clusters 7,policy --zone eu-west-1b --components | 2
      """)
  void whatItWritesPassesCheckAndItsOwnSchema(String options, int clusters) throws IOException {
    Run init = init(options);
    Run check = slipway("check", "-f", folder().toString());

    assertThat(init.codes()).isEmpty();
    assertThat(check.exitCode()).as(check.out()).isZero();
    assertThat(check.json().path("clusters")).hasSize(clusters);
    assertThat(
            Json.items(check.json().path("findings"))
                .filter(finding -> !Json.text(finding.path("severity")).equals("info")))
        .map(finding -> Json.text(finding.path("code")))
        .isSubsetOf(EXPECTED);
    assertThat(check.codes().contains("address-placeholder")).isEqualTo(options.contains("ssh"));
    String modeline = Files.readAllLines(folder().resolve("fleet.yaml")).getFirst();
    Schema schema =
        SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_7)
            .getSchema(
                Json.parse(
                    Files.readString(
                        folder()
                            .resolve(modeline.replace("# yaml-language-server: $schema=", "")))));
    assertThat(Sources.read(List.of(folder()), _ -> {}))
        .isNotEmpty()
        .allSatisfy(document -> assertThat(schema.validate(document.root())).isEmpty());
  }

  @Test
  void itNamesTheFleetAfterTheFolderAndSaysWhatComesNext() throws IOException {
    Run init = init("");

    assertThat(
            Yaml.parse(Files.readString(folder().resolve("fleet.yaml")))
                .at("/metadata/name")
                .asString())
        .isEqualTo("my-shop");
    assertThat(Json.strings(init.json().path("next")))
        .first()
        .isEqualTo("slipway apply -f '" + folder() + "'");
    assertThat(Json.strings(init.json().path("files")))
        .hasSize(5)
        .allMatch(file -> Files.isRegularFile(Path.of(file)));
  }

  @ParameterizedTest
  @ValueSource(strings = {"plan", "apply", "delete", "doctor", "certs"})
  void aPlaceholderStopsEveryCommandThatWouldLogIn(String command) {
    init("--on ssh --clusters one");

    Run run = slipway(command, "-f", folder().toString());

    assertThat(run.exitCode()).isEqualTo(1);
    assertThat(run.codes())
        .contains("address-placeholder")
        .noneMatch(code -> code.matches("(ssh|host)-.*"));
  }

  @Test
  void otherAddressesAreNoPlaceholders() throws IOException {
    init("--on ssh --clusters one");
    Path file = folder().resolve("cluster-one.yaml");
    Files.writeString(file, Files.readString(file).replaceAll("address: one-\\S+ ", ""));

    assertThat(slipway("check", "-f", file.toString()).codes())
        .doesNotContain("address-placeholder");
  }

  @Test
  void itWritesNothingIfAFileIsInTheWay() throws IOException {
    Path mine = Files.writeString(Files.createDirectory(folder()).resolve("policy.yaml"), "mine");
    Path link =
        Files.createSymbolicLink(folder().resolve("fleet.yaml"), scratch.resolve("elsewhere"));

    Run init = init("");

    assertThat(init.exitCode()).isEqualTo(1);
    assertThat(init.codes()).containsExactly("file-exists", "file-exists");
    assertThat(mine).hasContent("mine");
    try (Stream<Path> files = Files.list(folder())) {
      assertThat(files).containsExactlyInAnyOrder(mine, link);
    }
    assertThat(scratch.resolve("elsewhere")).doesNotExist();
  }

  @Test
  void aSecondRunAddsWhatIsMissingAndKeepsTheEditorsSettings() throws IOException {
    init("");
    Files.delete(folder().resolve("policy.yaml"));
    Path settings = Files.writeString(folder().resolve(".vscode/settings.json"), "{}");
    Files.writeString(folder().resolve("compose.yaml"), "services: {}");

    Run again = init("");

    assertThat(again.exitCode()).isZero();
    assertThat(Json.strings(again.json().path("files")))
        .containsExactly(folder().resolve("policy.yaml").toString());
    assertThat(again.codes()).containsExactly("folder-not-empty", "file-kept");
    assertThat(settings).hasContent("{}");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "--clusters 0",
        "--clusters 21",
        "--clusters 99999999999",
        "--clusters a,a",
        "--clusters a,",
        "--clusters ../a",
        "--clusters hub",
        "--name Shop",
        "--zone us-east-1a",
        "--on aws --zone mars",
        "--components",
        "--on gcp"
      })
  void wrongOptionsWriteNothing(String options) {
    assertThat(init(options).exitCode()).isEqualTo(2);
    assertThat(folder()).doesNotExist();
  }
}
