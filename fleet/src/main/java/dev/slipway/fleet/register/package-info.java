/** Makes a cluster a pull member, and takes its agent off it again. */
@NullMarked
package dev.slipway.fleet.register;

import org.jspecify.annotations.NullMarked;
