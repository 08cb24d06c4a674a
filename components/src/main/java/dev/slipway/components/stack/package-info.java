/** What a cluster should run, as plain data: components, and the Helm releases that make them. */
@NullMarked
package dev.slipway.components.stack;

import org.jspecify.annotations.NullMarked;
