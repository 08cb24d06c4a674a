/** Judges a cluster on AWS offline: whether its parts fit each other, and AWS's limits. */
@NullMarked
package dev.slipway.aws.check;

import org.jspecify.annotations.NullMarked;
