/** Brings a cluster into the fleet with a credential of its own, and takes it out. */
@NullMarked
package dev.slipway.fleet.join;

import org.jspecify.annotations.NullMarked;
