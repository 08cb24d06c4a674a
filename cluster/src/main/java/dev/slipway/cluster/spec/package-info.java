/** What a cluster should be, whichever file said so. Unset strings are "". */
@NullMarked
package dev.slipway.cluster.spec;

import org.jspecify.annotations.NullMarked;
