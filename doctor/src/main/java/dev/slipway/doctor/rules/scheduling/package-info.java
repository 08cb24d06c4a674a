/** Why a pod has no node, or its node will not take it. */
@NullMarked
package dev.slipway.doctor.rules.scheduling;

import org.jspecify.annotations.NullMarked;
