package dev.slipway.fleetfile.site;

import dev.slipway.core.finding.Finding;
import dev.slipway.core.plan.Progress;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Whom long work tells how it goes. */
public record Onlooker(
    Consumer<String> notes, Supplier<Progress> progress, Consumer<Finding> findings) {}
