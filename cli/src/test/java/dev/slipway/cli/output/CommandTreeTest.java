package dev.slipway.cli.output;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.cli.Main;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

class CommandTreeTest {
  private static CommandLine find(String... words) {
    return find(List.of(words));
  }

  private static CommandLine find(List<String> words) {
    CommandLine command = CommandTree.towards(new Main(), words);
    for (String word : words) {
      command = command.getSubcommands().get(word);
    }
    return command;
  }

  private static List<Object> shape(CommandLine command) {
    CommandSpec spec = command.getCommandSpec();
    return List.of(
        spec.qualifiedName(),
        spec.optionsMap().keySet(),
        spec.subcommands().keySet(),
        spec.exitCodeOnInvalidInput());
  }

  private static void compare(CommandLine whole, List<String> words, int depth) {
    assertThat(shape(find(words))).isEqualTo(shape(whole));
    if (depth > 0) {
      whole
          .getSubcommands()
          .forEach(
              (word, next) ->
                  compare(
                      next, Stream.concat(words.stream(), Stream.of(word)).toList(), depth - 1));
    }
  }

  @Test
  void aCommandIsTheSameInItsBranchAsInTheWholeTree() {
    CommandLine whole = new CommandLine(new Main());
    compare(whole, List.of(), 1);
    compare(whole.getSubcommands().get("fleet"), List.of("fleet"), 2);
    assertThat(shape(find("kops", "update", "cluster")))
        .isEqualTo(
            shape(
                whole
                    .getSubcommands()
                    .get("kops")
                    .getSubcommands()
                    .get("update")
                    .getSubcommands()
                    .get("cluster")));
  }

  @Test
  void aBranchLeavesOutTheOtherCommandsButKnowsItsProgram() {
    CommandSpec why = find("fleet", "why").getCommandSpec();
    assertThat(why.parent().subcommands()).containsOnlyKeys("why");
    assertThat(why.root().subcommands()).containsOnlyKeys("fleet");
    assertThat(why.root().version()[0]).startsWith("slipway ");
    assertThat(CommandTree.around(why).subcommands()).containsKeys("check", "fleet");
  }
}
