/** Checked and cached downloads, from their makers or a mirror. */
@NullMarked
package dev.slipway.core.download;

import org.jspecify.annotations.NullMarked;
