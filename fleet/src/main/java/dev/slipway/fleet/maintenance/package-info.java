/** Upgrades members in stages, with their replicas lent to the others meanwhile. */
@NullMarked
package dev.slipway.fleet.maintenance;

import org.jspecify.annotations.NullMarked;
