/** Processes that outlive the command that starts them. */
@NullMarked
package dev.slipway.local.daemon;

import org.jspecify.annotations.NullMarked;
