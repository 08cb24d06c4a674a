/** Why one pod cannot reach another: names, Services, ports and policies. */
@NullMarked
package dev.slipway.doctor.rules.traffic;

import org.jspecify.annotations.NullMarked;
