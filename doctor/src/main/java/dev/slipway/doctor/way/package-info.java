/** The way to an API server: which step of it fails, and why. */
@NullMarked
package dev.slipway.doctor.way;

import org.jspecify.annotations.NullMarked;
