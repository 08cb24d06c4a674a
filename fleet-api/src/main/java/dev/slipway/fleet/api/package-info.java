/** The fleet's kinds and marks, under Karmada's names. */
@NullMarked
package dev.slipway.fleet.api;

import org.jspecify.annotations.NullMarked;
