/** Reads hosts and judges whether a cluster can be built on them. It changes nothing. */
@NullMarked
package dev.slipway.hosts.preflight;

import org.jspecify.annotations.NullMarked;
