/** Follows the hub, as far as the user may. */
@NullMarked
package dev.slipway.console.watch;

import org.jspecify.annotations.NullMarked;
