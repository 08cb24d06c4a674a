/** The local fleet's own background programs, and how to start them. */
@NullMarked
package dev.slipway.localfleet.program;

import org.jspecify.annotations.NullMarked;
