/** Reads and checks what a cluster uses and does not own. It changes nothing. */
@NullMarked
package dev.slipway.aws.cloud.shared;

import org.jspecify.annotations.NullMarked;
