/** Prepares an API server to be a hub. */
@NullMarked
package dev.slipway.fleet.install;

import org.jspecify.annotations.NullMarked;
