/** The network plugins' charts, with values from a cluster's spec. Pure. */
@NullMarked
package dev.slipway.components.network;

import org.jspecify.annotations.NullMarked;
