/** Replacing a cluster's stale instances, and judging whether it is whole. */
@NullMarked
package dev.slipway.aws.roll;

import org.jspecify.annotations.NullMarked;
