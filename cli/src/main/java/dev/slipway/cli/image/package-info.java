/** The commands for Slipway's own container image. */
@NullMarked
package dev.slipway.cli.image;

import org.jspecify.annotations.NullMarked;
