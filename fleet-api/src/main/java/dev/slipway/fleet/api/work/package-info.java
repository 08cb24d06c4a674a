/** The group {@code work.karmada.io}. */
@NullMarked
package dev.slipway.fleet.api.work;

import org.jspecify.annotations.NullMarked;
