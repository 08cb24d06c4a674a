/** Proves a catalogue's entries with their real charts and a real API server. */
@NullMarked
package dev.slipway.components.verify;

import org.jspecify.annotations.NullMarked;
