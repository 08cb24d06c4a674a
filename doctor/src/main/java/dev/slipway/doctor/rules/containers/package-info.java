/** Why a container cannot be pulled, set up, started or kept alive. */
@NullMarked
package dev.slipway.doctor.rules.containers;

import org.jspecify.annotations.NullMarked;
