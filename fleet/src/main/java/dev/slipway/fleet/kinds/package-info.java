/** What the fleet must know about each kind of object. Pure: no I/O and no clock. */
@NullMarked
package dev.slipway.fleet.kinds;

import org.jspecify.annotations.NullMarked;
