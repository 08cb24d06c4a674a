/** Writes Works and statuses to the hub, behind the deliveries that they report. */
@NullMarked
package dev.slipway.fleet.collect;

import org.jspecify.annotations.NullMarked;
