package dev.slipway.cli.hosts;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.cli.Run;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What is said of a folder with a Fleet before any cluster is asked. */
class FleetOptionsTest {
  private static final Path EXAMPLES = Path.of(System.getProperty("slipway.root"), "examples");

  @TempDir Path home;

  private Run run(String words, String example) {
    return Run.of(
        Map.of("SLIPWAY_HOME", home.toString()),
        Stream.concat(
                Stream.of(words.split(" ")),
                Stream.of("-o", "json", "-f", EXAMPLES.resolve(example).toString()))
            .toArray(String[]::new));
  }

  @Test
  void theExamplePasses() {
    Run run = run("check", "fleet");

    assertThat(run.exitCode()).as(run.out()).isZero();
    assertThat(run.json().path("clusters").findValuesAsString("name"))
        .containsExactly("east", "west");
    assertThat(run.json().path("fleet"))
        .hasToString("{\"name\":\"shop\",\"members\":[\"east\",\"west\"],\"objects\":4}");
  }

  @ParameterizedTest
  @CsvSource({
    "plan --remove node1,wrong-usage",
    "plan --context other,wrong-usage",
    "apply --no-wait,wrong-usage",
    "delete --forget,wrong-usage",
    "plan --name other,option-not-for-fleet"
  })
  void anOptionForOneClusterIsRefused(String words, String code) {
    assertThat(run(words, "fleet-local").codes()).containsExactly(code);
  }

  @Test
  void aHostIsRemovedFromItsOwnClusterAlone() {
    CourseOptions course = new CourseOptions();
    course.remove = List.of("east/node2", "eastern/node3");

    assertThat(course.on("east").remove).containsExactly("node2");
    assertThat(course.on("west").remove).isEmpty();
  }

  @Test
  void aPolicyWithoutAFleetPointsToOne() {
    assertThat(run("check", "nginx.yaml").out()).contains("not-judged", "Add a Fleet");
  }
}
