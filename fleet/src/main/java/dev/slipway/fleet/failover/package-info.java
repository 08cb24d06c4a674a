/** When and where a workload moves although nobody edited it. Pure. */
@NullMarked
package dev.slipway.fleet.failover;

import org.jspecify.annotations.NullMarked;
