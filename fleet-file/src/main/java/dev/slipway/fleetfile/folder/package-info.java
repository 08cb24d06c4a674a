/** A folder with a Fleet in it: its clusters and its objects, read and judged offline. */
@NullMarked
package dev.slipway.fleetfile.folder;

import org.jspecify.annotations.NullMarked;
