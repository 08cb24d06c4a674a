/** What looks wrong with pods, workloads and Services, before anyone asks why. */
@NullMarked
package dev.slipway.doctor.rules.symptoms;

import org.jspecify.annotations.NullMarked;
