/** The node recipe as boot files and user data, and what instances report. Pure. */
@NullMarked
package dev.slipway.aws.boot;

import org.jspecify.annotations.NullMarked;
