package dev.slipway.cli.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.cli.Run;
import dev.slipway.core.json.Json;
import dev.slipway.testing.FaultCase;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DoctorCommandTest {
  private static final String RECORDING =
      FaultCase.folder().resolve("reports/recording.json.gz").toString();

  @TempDir Path home;

  @Test
  void aHealthyNamespaceEndsInWhatWasExamined() {
    Run run = doctor("--from", RECORDING, "-n", "kube-public");

    assertThat(run.exitCode()).isZero();
    assertThat(run.out()).contains("3 nodes", "in kube-public: no trouble found.");
  }

  @Test
  void aSavedCopyGivesTheSameErrors() {
    String copy = home.resolve("copy.json").toString();
    Run first = doctor("--from", RECORDING, "--save", copy, "-o", "json");

    assertThat(first.exitCode()).isEqualTo(1);
    assertThat(doctor("--from", copy, "-o", "json").codes()).isEqualTo(first.codes());
    assertThat(Json.number(first.json().at("/examined/nodes"))).isEqualTo(3);
  }

  @Test
  void aMisspeltNamespaceIsAnError() {
    Run run = doctor("--from", RECORDING, "-n", "junipre");

    assertThat(run.exitCode()).isEqualTo(1);
    assertThat(run.err()).contains("Did you mean -n juniper?");
  }

  @Test
  void aFileAndAClusterExcludeEachOther() {
    assertThat(doctor("--from", RECORDING, "--context", "x").exitCode()).isEqualTo(2);
  }

  private Run doctor(String... arguments) {
    return Run.of(
        Map.of("HOME", home.toString(), "SLIPWAY_HOME", home.resolve("state").toString()),
        Stream.concat(Stream.of("doctor"), Stream.of(arguments)).toArray(String[]::new));
  }
}
