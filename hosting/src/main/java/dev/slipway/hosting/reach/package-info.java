/** The way from a user to a hub: an address, or a tunnel through its host. */
@NullMarked
package dev.slipway.hosting.reach;

import org.jspecify.annotations.NullMarked;
