/** WorkloadRebalancers. */
@NullMarked
package dev.slipway.fleet.rebalance;

import org.jspecify.annotations.NullMarked;
