package dev.slipway.cli.local;

import dev.slipway.cli.output.Report;
import dev.slipway.cli.output.SlipwayCommand;
import dev.slipway.core.finding.Finding;
import dev.slipway.localfleet.LocalFleet;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Stack;
import picocli.CommandLine.Command;
import picocli.CommandLine.IParameterPreprocessor;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;

@Command(
    name = "kubectl",
    description = "Run kubectl against the local hub. All arguments are kubectl's.",
    preprocessor = KubectlCommand.TakeAll.class)
public final class KubectlCommand extends SlipwayCommand {
  private final List<String> arguments = new ArrayList<>();

  @Override
  protected int execute(Report report) throws IOException, InterruptedException {
    LocalFleet fleet = new LocalFleet(environment());
    Process kubectl = fleet.kubectl(arguments, report::note).inheritIO().start();
    // A signal to this process alone must not leave a watch running.
    Runtime.getRuntime().addShutdownHook(new Thread(kubectl::destroy));
    int code = kubectl.waitFor();
    if (code != 0 && !fleet.status().hubServes()) {
      report.add(
          Finding.warning(
              "hub-down", "hub", "The local hub is not running.", "Start it with `slipway up`."));
    }
    return code;
  }

  /** Takes the rest of the line before the parser can find options of its own in it. */
  static final class TakeAll implements IParameterPreprocessor {
    @Override
    public boolean preprocess(
        Stack<String> rest, CommandSpec command, ArgSpec unused, Map<String, Object> info) {
      ((KubectlCommand) command.userObject()).arguments.addAll(rest.reversed());
      rest.clear();
      return true;
    }
  }
}
