/** The program's entry point and its list of commands. */
@NullMarked
package dev.slipway.cli;

import org.jspecify.annotations.NullMarked;
