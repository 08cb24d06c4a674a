/** Makes each member hold what the board asks of it. */
@NullMarked
package dev.slipway.fleet.dispatch;

import org.jspecify.annotations.NullMarked;
