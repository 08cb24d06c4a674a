/** Why the API server refuses pods, and the servers that it cannot call. */
@NullMarked
package dev.slipway.doctor.rules.admission;

import org.jspecify.annotations.NullMarked;
