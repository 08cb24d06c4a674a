/** Where a cluster's specs, keys and boot files are kept, and the lock on them. */
@NullMarked
package dev.slipway.aws.store;

import org.jspecify.annotations.NullMarked;
