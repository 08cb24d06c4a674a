/** Gets the binaries of a control plane onto this machine. */
@NullMarked
package dev.slipway.local.supply;

import org.jspecify.annotations.NullMarked;
