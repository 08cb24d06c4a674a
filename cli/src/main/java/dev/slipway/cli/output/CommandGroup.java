package dev.slipway.cli.output;

import picocli.CommandLine.Option;

/** A command that only holds others. Naming none of them is wrong usage. */
public abstract class CommandGroup {
  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;
}
