/** What all commands share: their streams, findings, JSON, progress and the log. */
@NullMarked
package dev.slipway.cli.output;

import org.jspecify.annotations.NullMarked;
