/** What was seen of a cluster at one moment, as plain data without secrets. */
@NullMarked
package dev.slipway.doctor.evidence;

import org.jspecify.annotations.NullMarked;
