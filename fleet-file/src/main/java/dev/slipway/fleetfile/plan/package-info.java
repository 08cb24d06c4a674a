/** What must change on a hub for it to be as its folder says. Pure. */
@NullMarked
package dev.slipway.fleetfile.plan;

import org.jspecify.annotations.NullMarked;
