/** The API objects that every cluster gets from us. */
@NullMarked
package dev.slipway.cluster.objects;

import org.jspecify.annotations.NullMarked;
