/** The one way in which Slipway says that something is wrong. */
@NullMarked
package dev.slipway.core.finding;

import org.jspecify.annotations.NullMarked;
