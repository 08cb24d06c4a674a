/** The group {@code cluster.karmada.io}. */
@NullMarked
package dev.slipway.fleet.api.cluster;

import org.jspecify.annotations.NullMarked;
