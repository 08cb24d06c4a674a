/** The live page of a fleet. */
@NullMarked
package dev.slipway.console;

import org.jspecify.annotations.NullMarked;
