/** Explains where a template went and why, from what the hub has stored. */
@NullMarked
package dev.slipway.fleet.why;

import org.jspecify.annotations.NullMarked;
