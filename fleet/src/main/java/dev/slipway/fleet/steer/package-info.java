/** What users ask of a rollout, and tell it, through the hub's API server alone. */
@NullMarked
package dev.slipway.fleet.steer;

import org.jspecify.annotations.NullMarked;
