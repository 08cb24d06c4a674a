/** The commands below {@code slipway fleet}. */
@NullMarked
package dev.slipway.cli.fleet;

import org.jspecify.annotations.NullMarked;
