/** JSON trees, and their mapping to records. */
@NullMarked
package dev.slipway.core.json;

import org.jspecify.annotations.NullMarked;
