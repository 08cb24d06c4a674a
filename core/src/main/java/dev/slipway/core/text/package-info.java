/** Small helpers for text that several modules need. */
@NullMarked
package dev.slipway.core.text;

import org.jspecify.annotations.NullMarked;
