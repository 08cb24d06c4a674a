/** Plays the kubelets and the load balancer of a cluster that has no machines. */
@NullMarked
package dev.slipway.simulator;

import org.jspecify.annotations.NullMarked;
