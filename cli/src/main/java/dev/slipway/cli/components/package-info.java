/** The options and the dialogue for components, and the commands on their catalogue. */
@NullMarked
package dev.slipway.cli.components;

import org.jspecify.annotations.NullMarked;
