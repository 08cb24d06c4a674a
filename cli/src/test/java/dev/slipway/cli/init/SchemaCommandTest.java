package dev.slipway.cli.init;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.cli.Run;
import dev.slipway.core.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class SchemaCommandTest {
  @TempDir Path scratch;

  private Run slipway(String... arguments) {
    return Run.of(Map.of("SLIPWAY_HOME", scratch.resolve(".home").toString()), arguments);
  }

  @Test
  void itPrintsOneKindByEitherOfItsNames() {
    JsonNode schema = slipway("schema", "PropagationPolicy").json();

    assertThat(schema.at("/properties/kind/const").asString()).isEqualTo("PropagationPolicy");
    assertThat(slipway("schema", "propagation-policy", "-o", "json").json().path("schema"))
        .isEqualTo(schema);
  }

  @Test
  void aKindThatIsUnclearGetsSuggestions() {
    Run several = slipway("schema", "Cluster");
    Run none = slipway("schema", "kops-clustr");

    assertThat(List.of(several, none)).allMatch(run -> run.exitCode() == 2 && run.out().isEmpty());
    assertThat(several.err()).contains("kubekey-cluster, kops-cluster and karmada-cluster");
    assertThat(none.err()).contains("Did you mean 'kops-cluster'?");
  }

  @Test
  void itWritesEveryKindThatItListsAndCheckPassesOverThem() throws IOException {
    Files.copy(
        Path.of(System.getProperty("slipway.root"), "cases/lab-3.yaml"),
        scratch.resolve("cluster.yaml"));
    List<String> before = slipway("check", "-f", scratch.toString(), "-o", "json").codes();
    Files.writeString(scratch.resolve("fleet.schema.json"), "an older copy");

    slipway("schema", "--to", scratch.toString());
    slipway("schema", "any", "--to", scratch.resolve("schemas").toString());

    assertThat(slipway("schema", "--list", "-o", "json").json().path("kinds"))
        .isNotEmpty()
        .allSatisfy(
            kind ->
                assertThat(
                        Json.parse(
                                Files.readString(
                                    scratch.resolve(kind.path("name").asString() + ".schema.json")))
                            .path("title"))
                    .isEqualTo(kind.path("kind")));
    assertThat(scratch.resolve("schemas/slipway.schema.json"))
        .hasSameTextualContentAs(scratch.resolve("slipway.schema.json"));
    assertThat(slipway("check", "-f", scratch.toString(), "-o", "json").codes()).isEqualTo(before);
  }
}
