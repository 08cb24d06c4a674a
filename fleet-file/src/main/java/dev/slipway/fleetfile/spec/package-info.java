/** The Fleet document and its reader. */
@NullMarked
package dev.slipway.fleetfile.spec;

import org.jspecify.annotations.NullMarked;
