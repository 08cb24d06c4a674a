package dev.slipway.cli.image;

import dev.slipway.cli.output.CommandGroup;
import picocli.CommandLine.Command;

@Command(
    name = "image",
    description = "Publish Slipway's own container image.",
    subcommands = PushCommand.class)
public final class ImageCommand extends CommandGroup {}
