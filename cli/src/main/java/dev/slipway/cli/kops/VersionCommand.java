package dev.slipway.cli.kops;

import static java.util.Objects.requireNonNull;

import dev.slipway.cli.output.Report;
import dev.slipway.cli.output.SlipwayCommand;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(name = "version", description = "Show Slipway's version.")
final class VersionCommand extends SlipwayCommand {
  @Spec @Nullable CommandSpec spec;

  @Override
  protected int execute(Report report) {
    Stream.of(requireNonNull(spec).root().version()).forEach(report::line);
    return 0;
  }
}
