/** Annotations that say what a record's fields may hold, and the OpenAPI schema that follows. */
@NullMarked
package dev.slipway.fleet.api.schema;

import org.jspecify.annotations.NullMarked;
