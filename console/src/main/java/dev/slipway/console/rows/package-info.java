/** What the page shows of the hub's objects. Pure. */
@NullMarked
package dev.slipway.console.rows;

import org.jspecify.annotations.NullMarked;
