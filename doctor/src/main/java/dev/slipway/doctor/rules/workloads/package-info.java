/** Why a Job or a rollout does not finish. */
@NullMarked
package dev.slipway.doctor.rules.workloads;

import org.jspecify.annotations.NullMarked;
