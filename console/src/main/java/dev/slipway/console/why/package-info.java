/** Explains a workload's place, with whatever the user may read. */
@NullMarked
package dev.slipway.console.why;

import org.jspecify.annotations.NullMarked;
