/** What Slipway keeps between runs, and where. */
@NullMarked
package dev.slipway.core.state;

import org.jspecify.annotations.NullMarked;
