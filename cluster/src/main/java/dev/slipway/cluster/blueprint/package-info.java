/** A spec with every open choice made, and what follows from it. */
@NullMarked
package dev.slipway.cluster.blueprint;

import org.jspecify.annotations.NullMarked;
