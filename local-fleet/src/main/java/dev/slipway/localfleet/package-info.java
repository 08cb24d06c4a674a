/** A hub and its members as processes on this machine. */
@NullMarked
package dev.slipway.localfleet;

import org.jspecify.annotations.NullMarked;
