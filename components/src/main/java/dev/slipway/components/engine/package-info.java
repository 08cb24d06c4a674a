/**
 * Makes a cluster run a stack: observe, plan, apply. All state is in the cluster, as Helm releases.
 */
@NullMarked
package dev.slipway.components.engine;

import org.jspecify.annotations.NullMarked;
