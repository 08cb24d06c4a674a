/** Components as data, and which of them a cluster's settings ask for. */
@NullMarked
package dev.slipway.components.catalogue;

import org.jspecify.annotations.NullMarked;
