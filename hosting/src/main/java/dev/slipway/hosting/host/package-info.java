/** Reading and changing the cluster that hosts a hub. */
@NullMarked
package dev.slipway.hosting.host;

import org.jspecify.annotations.NullMarked;
