/** Doing one thing for many subjects at once. */
@NullMarked
package dev.slipway.core.parallel;

import org.jspecify.annotations.NullMarked;
