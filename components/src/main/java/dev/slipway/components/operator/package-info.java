/** The engine, run inside a cluster on its stored ClusterConfiguration. */
@NullMarked
package dev.slipway.components.operator;

import org.jspecify.annotations.NullMarked;
