/** The hub's policies, cached and looked over. */
@NullMarked
package dev.slipway.fleet.policy;

import org.jspecify.annotations.NullMarked;
