package dev.slipway.cli.components;

import dev.slipway.cli.output.CommandGroup;
import picocli.CommandLine.Command;

@Command(
    name = "catalog",
    description = "List and verify the components that can be installed.",
    subcommands = {ListCommand.class, VerifyCommand.class})
public final class CatalogCommand extends CommandGroup {}
