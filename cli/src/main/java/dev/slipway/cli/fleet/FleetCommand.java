package dev.slipway.cli.fleet;

import dev.slipway.cli.output.CommandGroup;
import picocli.CommandLine.Command;

/** The commands that work on a hub. */
@Command(
    name = "fleet",
    description = "Manage the members of a fleet, and ask what it does.",
    subcommands = {
      JoinCommand.class,
      UnjoinCommand.class,
      WhyCommand.class,
      CordonCommand.class,
      UncordonCommand.class,
      TaintCommand.class,
      DrainCommand.class,
      FailoverCommand.class,
      RolloutCommand.class
    })
public final class FleetCommand extends CommandGroup {}
