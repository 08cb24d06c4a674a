/** Copying a hub to a file, and making a hub from that. */
@NullMarked
package dev.slipway.hosting.backup;

import org.jspecify.annotations.NullMarked;
