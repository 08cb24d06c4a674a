package dev.slipway.cli.kk;

import static java.util.Objects.requireNonNull;

import dev.slipway.cli.output.CommandGroup;
import dev.slipway.cli.output.Dispatcher;
import dev.slipway.cli.output.Report;
import dev.slipway.cli.output.SlipwayCommand;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** A kk command on a cluster, which runs one of Slipway's own in its place. */
abstract class Translation extends SlipwayCommand {
  @Spec @Nullable CommandSpec spec;

  @Option(
      names = {"-f", "--filename", "-i", "--inventory", "-c", "--config"},
      paramLabel = "FILE",
      description = "The cluster's files. Without any, the cluster is this machine alone.")
  List<String> files = new ArrayList<>();

  @Option(
      names = {"-y", "--yes"},
      description = "Do not ask before changing anything.")
  boolean yes;

  @Option(names = "--accept", paramLabel = "CODE", description = "Overrule a judgement.")
  List<String> accept = new ArrayList<>();

  @Option(names = "--name", paramLabel = "NAME", description = "The name of the cluster.")
  String name = "";

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FORMAT",
      description = "text or json.")
  String output = "";

  @Option(names = "--debug", description = "Say where the full log is, which is always kept.")
  boolean debug;

  @Option(names = "--ignore-err", hidden = true)
  boolean ignoreErrors;

  @Option(names = "--namespace", hidden = true)
  String namespace = "";

  /** Slipway's command, with the options that only this translation has. */
  abstract List<String> command(Report report);

  @Override
  protected final int execute(Report report) throws IOException {
    refuse(ignoreErrors, "--ignore-err", "an error is mended, or overruled with --accept CODE");
    refuse(
        !namespace.isEmpty() && !namespace.equals("kubekey-system"),
        "--namespace",
        "Slipway keeps no kubeconfig in the cluster");
    List<String> line = new ArrayList<>(command(report));
    if (debug) {
      report.note("The full log goes to " + invocation().home().resolve("logs") + ".");
    }
    for (String file : files.isEmpty() ? List.of(localFile().toString()) : files) {
      line.add("--filename=" + file);
    }
    accept.forEach(code -> line.add("--accept=" + code));
    pass(line, "--name", name);
    pass(line, "--output", output);
    if (yes) {
      line.add("--yes");
    }
    CommandGroup root = (CommandGroup) requireNonNull(spec).root().userObject();
    return Dispatcher.run(root, invocation(), line.toArray(String[]::new));
  }

  static void pass(List<String> line, String option, String value) {
    if (!value.isEmpty()) {
      line.add(option + "=" + value);
    }
  }

  final void refuse(boolean given, String option, String reason) {
    if (given) {
      throw wrongUsage("Slipway does not take " + option + ": " + reason);
    }
  }

  /** It is kept, so that later runs mean the same cluster even if the machine's address changes. */
  private Path localFile() throws IOException {
    Path file = invocation().home().resolve("all-in-one.yaml");
    if (!Files.exists(file)) {
      Files.createDirectories(invocation().home());
      Files.writeString(file, SampleFiles.thisMachine());
    }
    return file;
  }
}
