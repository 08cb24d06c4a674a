/** Has the doctor examine the hub and its members. */
@NullMarked
package dev.slipway.console.exam;

import org.jspecify.annotations.NullMarked;
