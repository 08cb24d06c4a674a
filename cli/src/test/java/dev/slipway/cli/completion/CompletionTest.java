package dev.slipway.cli.completion;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.slipway.cli.Run;
import dev.slipway.testing.Exited;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Types into real shells on a terminal. There {@code slipway} is a function that notes its
 * arguments, so each line shows what its Tabs became, and that they ran no Slipway.
 */
class CompletionTest {
  /** What is typed, and what is then run. */
  private static final List<List<String>> LINES =
      List.of(
          List.of("che\t", "check"),
          List.of("fleet rollo\tund\t", "fleet,rollout,undo"),
          List.of("up --mem\t3 --ba\t", "up,--members,3,--bare"),
          List.of("status -o j\t", "status,-o,json"),
          List.of("status --output=j\t", "status,--output=json"),
          List.of("check -f two\t", "check,-f,two words.yaml"),
          List.of(
              "check -f one.yaml two\t--ski\t", "check,-f,one.yaml,two words.yaml,--skip-addons"),
          List.of("check --filename=fol\tin\t", "check,--filename=folder/inner.yaml"),
          List.of("check --name on\t", "check,--name,on"),
          List.of("image push --jdk fo\tx", "image,push,--jdk,folder/x"),
          List.of("bundle verify on\t", "bundle,verify,one.yaml"),
          List.of("completion z\t", "completion,zsh"),
          List.of("fleet failover of\t", "fleet,failover,off"),
          List.of("help docto\t", "help,doctor"),
          List.of("kops --name get creat\t", "kops,--name,get,create"),
          List.of("kops get ig -o y\t", "kops,get,ig,-o,yaml"),
          List.of("karmadactl token cre\t", "karmadactl,token,create"),
          List.of("fleet exec pod -- --kubeconf\t", "fleet,exec,pod,--,--kubeconf"));

  private static final String NOTE = "slipway() { local IFS=,; echo \"$*\" >>~/ran; }";

  @TempDir Path home;

  private static boolean installed(String... command) {
    return Exited.run(
                new ProcessBuilder(Stream.concat(Stream.of("env"), Stream.of(command)).toList()),
                "")
            .code()
        == 0;
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "bash | bash --norc | source ~/_slipway",
        "zsh  | zsh -f      | fpath=(~ $fpath); autoload -U compinit; compinit -u -D",
        "fish | fish -N     | source ~/_slipway"
      })
  void tabCompletesCommandsOptionsChoicesAndPaths(String shell, String start, String setUp)
      throws IOException {
    assumeTrue(installed(shell, "--version"), shell + " is not installed");
    assumeTrue(installed("script", "--version"), "util-linux's script is not installed");
    Run script = Run.of(Map.of("HOME", home.toString()), "completion", shell);
    assertThat(script.exitCode()).as(script.err()).isZero();
    assertThat(script.out()).as("hidden commands").doesNotContain("slipway fleet credential");
    Files.writeString(home.resolve("_slipway"), script.out());
    Path work = Files.createDirectories(home.resolve("work/folder")).getParent();
    for (String file : List.of("one.yaml", "two words.yaml", "folder/inner.yaml")) {
      Files.createFile(work.resolve(file));
    }

    List<String> typed = new ArrayList<>();
    typed.add(
        shell.equals("fish") ? "function slipway; string join -- , $argv >>~/ran; end" : NOTE);
    typed.add(setUp);
    LINES.forEach(line -> typed.add("slipway " + line.getFirst()));
    typed.add("exit\n");
    ProcessBuilder terminal =
        new ProcessBuilder("script", "--quiet", "--command", start, "/dev/null")
            .directory(work.toFile());
    terminal.environment().keySet().retainAll(Set.of("PATH"));
    terminal.environment().putAll(Map.of("HOME", home.toString(), "TERM", "dumb"));
    Exited session = Exited.run(terminal, String.join("\n", typed));

    assertThat(home.resolve("ran")).as(session.out()).exists();
    assertThat(Files.readAllLines(home.resolve("ran")))
        .containsExactlyElementsOf(LINES.stream().map(List::getLast).toList());
  }

  @Test
  void anotherShellIsWrongUsage() {
    assertThat(Run.of(Map.of(), "completion", "csh").exitCode()).isEqualTo(2);
  }
}
