/** Doing one thing on many hosts at once. */
@NullMarked
package dev.slipway.hosts.parallel;

import org.jspecify.annotations.NullMarked;
