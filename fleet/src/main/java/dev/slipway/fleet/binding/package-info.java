/** Bindings, and the board on which the hub's controllers meet. */
@NullMarked
package dev.slipway.fleet.binding;

import org.jspecify.annotations.NullMarked;
