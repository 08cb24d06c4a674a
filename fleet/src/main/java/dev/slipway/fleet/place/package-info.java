/** The scheduler: filter the clusters, choose among them, share the replicas. Pure. */
@NullMarked
package dev.slipway.fleet.place;

import org.jspecify.annotations.NullMarked;
