package dev.slipway.cli.fleet;

import dev.slipway.cli.output.CommandGroup;
import picocli.CommandLine.Command;

@Command(
    name = "rollout",
    description = "Follow and steer a change that goes through the clusters in stages.",
    subcommands = {
      RolloutStatusCommand.class,
      RolloutPromoteCommand.class,
      RolloutUndoCommand.class
    })
final class RolloutCommand extends CommandGroup {}
