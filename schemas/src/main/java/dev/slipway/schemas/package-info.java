/** JSON Schemas of the files that users write, for their editors. */
@NullMarked
package dev.slipway.schemas;

import org.jspecify.annotations.NullMarked;
