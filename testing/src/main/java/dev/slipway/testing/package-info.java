/** Real API servers for tests. */
@NullMarked
package dev.slipway.testing;

import org.jspecify.annotations.NullMarked;
