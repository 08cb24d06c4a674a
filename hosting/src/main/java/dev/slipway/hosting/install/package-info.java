/** Putting a hub on a cluster, keeping it there, and taking it off. */
@NullMarked
package dev.slipway.hosting.install;

import org.jspecify.annotations.NullMarked;
