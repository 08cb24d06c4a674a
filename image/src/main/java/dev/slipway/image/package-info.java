/** Slipway's own container image, built and pushed without Docker. */
@NullMarked
package dev.slipway.image;

import org.jspecify.annotations.NullMarked;
