/** The objects that a host holds for its hub. Pure. */
@NullMarked
package dev.slipway.hosting.objects;

import org.jspecify.annotations.NullMarked;
