/** Keeps secrets out of evidence, and leaves in the names and addresses that rules need. */
@NullMarked
package dev.slipway.doctor.gather.secrets;

import org.jspecify.annotations.NullMarked;
