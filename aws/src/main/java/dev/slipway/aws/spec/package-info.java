/** A cluster on AWS as plain records, with the names of its resources and the keys of its store. */
@NullMarked
package dev.slipway.aws.spec;

import org.jspecify.annotations.NullMarked;
