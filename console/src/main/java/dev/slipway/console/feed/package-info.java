/** Carries what is known to every open page. */
@NullMarked
package dev.slipway.console.feed;

import org.jspecify.annotations.NullMarked;
