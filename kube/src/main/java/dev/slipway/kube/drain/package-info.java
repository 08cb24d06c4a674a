/** Emptying a node, as kubectl drain does, and what stands in the way of it. */
@NullMarked
package dev.slipway.kube.drain;

import org.jspecify.annotations.NullMarked;
