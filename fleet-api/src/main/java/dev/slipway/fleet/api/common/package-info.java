/** Kubernetes' own small types, as the fleet's kinds embed them. */
@NullMarked
package dev.slipway.fleet.api.common;

import org.jspecify.annotations.NullMarked;
