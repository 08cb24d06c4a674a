/** Plans a cluster from an observation, and carries the plan out over SSH. */
@NullMarked
package dev.slipway.hosts.build;

import org.jspecify.annotations.NullMarked;
