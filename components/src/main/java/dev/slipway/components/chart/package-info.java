/** A published chart with its values, and all that installing it takes. */
@NullMarked
package dev.slipway.components.chart;

import org.jspecify.annotations.NullMarked;
