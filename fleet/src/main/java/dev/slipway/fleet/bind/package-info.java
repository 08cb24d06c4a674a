/**
 * From a template and its policy to a stored binding. Only {@link dev.slipway.fleet.bind.Binder}
 * does I/O.
 */
@NullMarked
package dev.slipway.fleet.bind;

import org.jspecify.annotations.NullMarked;
