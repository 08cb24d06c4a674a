/** Reading evidence from an API server or a file. */
@NullMarked
package dev.slipway.doctor.gather;

import org.jspecify.annotations.NullMarked;
