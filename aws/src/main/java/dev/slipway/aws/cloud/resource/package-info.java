/** The one shape of a cloud resource, the pure planner, and what runs its tasks. */
@NullMarked
package dev.slipway.aws.cloud.resource;

import org.jspecify.annotations.NullMarked;
