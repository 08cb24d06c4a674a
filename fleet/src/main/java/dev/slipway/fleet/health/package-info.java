/** Each member's status and taint, and what its Cluster holds on the hub. */
@NullMarked
package dev.slipway.fleet.health;

import org.jspecify.annotations.NullMarked;
