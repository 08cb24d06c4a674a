/** The doctor's evidence and rules for a hub, Slipway's or Karmada's. */
@NullMarked
package dev.slipway.fleet.doctor;

import org.jspecify.annotations.NullMarked;
