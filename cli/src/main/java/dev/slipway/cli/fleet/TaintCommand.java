package dev.slipway.cli.fleet;

import dev.slipway.cli.output.Report;
import dev.slipway.core.text.Prose;
import dev.slipway.fleet.taint.Taints;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "taint",
    description = "Set or remove taints of a member. NoExecute also moves what runs there.")
final class TaintCommand extends TaintingCommand {
  @Parameters(
      paramLabel = "NAME TAINT",
      arity = "2..*",
      hideParamSyntax = true,
      description = "The member, then KEY[=VALUE]:EFFECT to set or KEY[:EFFECT]- to remove.")
  List<String> words = List.of();

  @Option(names = "--overwrite", description = "Replace the value of a taint that is there.")
  boolean overwrite;

  @Override
  protected void run(Report report) {
    // karmadactl has the kind before the name.
    boolean kindFirst =
        words.size() > 2
            && List.of("cluster", "clusters").contains(words.getFirst())
            && Taints.Change.parse(words.get(1)).isEmpty();
    List<String> rest = words.subList(kindFirst ? 1 : 0, words.size());
    List<Taints.Change> changes = rest.stream().skip(1).map(this::parse).toList();
    change(
        report,
        rest.getFirst(),
        taints -> taints.change(changes, overwrite),
        "is changed",
        "was so already");
  }

  private Taints.Change parse(String word) {
    return Taints.Change.parse(word)
        .orElseThrow(
            () ->
                wrongUsage(
                    Prose.quote(word)
                        + " is no taint: write KEY[=VALUE]:NoSchedule, KEY[=VALUE]:NoExecute or, to remove one, KEY-"));
  }
}
