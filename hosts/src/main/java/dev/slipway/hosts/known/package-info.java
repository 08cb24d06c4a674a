/** What this machine remembers of the clusters that it built. */
@NullMarked
package dev.slipway.hosts.known;

import org.jspecify.annotations.NullMarked;
