/** The group {@code policy.karmada.io}. */
@NullMarked
package dev.slipway.fleet.api.policy;

import org.jspecify.annotations.NullMarked;
