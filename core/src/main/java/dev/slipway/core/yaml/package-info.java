/** YAML as kubectl reads it, with the line of every value. */
@NullMarked
package dev.slipway.core.yaml;

import org.jspecify.annotations.NullMarked;
