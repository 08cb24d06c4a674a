/** A hub's CAs, and the certificates that they sign. */
@NullMarked
package dev.slipway.hosting.keys;

import org.jspecify.annotations.NullMarked;
