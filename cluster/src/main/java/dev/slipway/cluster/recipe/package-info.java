/** What must be true on a node, as shell. It is pure: others run it. */
@NullMarked
package dev.slipway.cluster.recipe;

import org.jspecify.annotations.NullMarked;
