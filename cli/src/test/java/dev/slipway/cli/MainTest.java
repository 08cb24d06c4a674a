package dev.slipway.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MainTest {
  private static Run run(String... arguments) {
    return Run.of(Map.of(), arguments);
  }

  @Test
  void namesItsVersion() {
    assertThat(run("--version").out()).matches("slipway \\d+\\.\\d+\\.\\d+\\S*\n");
  }

  @ParameterizedTest
  @ValueSource(strings = {"--help", "-h", "help", "help fleet", "fleet --help"})
  void helpGoesToStandardOutput(String line) {
    Run run = run(line.split(" "));
    assertThat(run.exitCode()).isZero();
    assertThat(run.out()).startsWith("Usage: slipway").contains("fleet");
    assertThat(run.err()).isEmpty();
  }

  @Test
  void namingNoCommandIsWrongUsage() {
    Run run = run();
    assertThat(run.exitCode()).isEqualTo(2);
    assertThat(run.out()).isEmpty();
    assertThat(run.err()).contains("Usage: slipway", "A command is missing.");
  }

  @ParameterizedTest
  @CsvSource({
    "felet, Did you mean 'fleet'?",
    "--verison, Did you mean '--version'?",
    "zzzzz, Run `slipway --help`."
  })
  void guessesWhatAMistypedWordMeant(String word, String fix) {
    Run run = run(word);
    assertThat(run.exitCode()).isEqualTo(2);
    assertThat(run.err()).contains("'" + word + "'", fix);
  }

  @Test
  void helpForAnUnknownCommandIsWrongUsage() {
    assertThat(run("help", "nothing").exitCode()).isEqualTo(2);
  }
}
