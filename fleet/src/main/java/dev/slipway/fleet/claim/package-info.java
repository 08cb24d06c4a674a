/** Which policy governs a template, and which objects never leave the hub. Pure. */
@NullMarked
package dev.slipway.fleet.claim;

import org.jspecify.annotations.NullMarked;
