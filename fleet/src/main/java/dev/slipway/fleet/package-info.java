/** The hub's controllers, wired together. */
@NullMarked
package dev.slipway.fleet;

import org.jspecify.annotations.NullMarked;
