/** The places where a Fleet's hub may run, and the ways to its clusters. */
@NullMarked
package dev.slipway.fleetfile.site;

import org.jspecify.annotations.NullMarked;
