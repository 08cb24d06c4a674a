/** Lets pull members in: tokens, the hub's published address, and the approval of certificates. */
@NullMarked
package dev.slipway.fleet.admit;

import org.jspecify.annotations.NullMarked;
