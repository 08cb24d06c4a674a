/** The server on loopback, and who may call it. */
@NullMarked
package dev.slipway.console.serve;

import org.jspecify.annotations.NullMarked;
