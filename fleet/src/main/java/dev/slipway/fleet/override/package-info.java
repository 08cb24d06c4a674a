/** Changes a manifest for one cluster, as override policies say. Pure: no I/O and no clock. */
@NullMarked
package dev.slipway.fleet.override;

import org.jspecify.annotations.NullMarked;
