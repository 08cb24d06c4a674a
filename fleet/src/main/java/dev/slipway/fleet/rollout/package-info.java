/** Takes a change to a template or its overrides through the clusters, stage by stage. */
@NullMarked
package dev.slipway.fleet.rollout;

import org.jspecify.annotations.NullMarked;
