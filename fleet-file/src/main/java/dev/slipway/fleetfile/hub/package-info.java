/** Reads a Fleet's hub, and carries out the plans for it. */
@NullMarked
package dev.slipway.fleetfile.hub;

import org.jspecify.annotations.NullMarked;
