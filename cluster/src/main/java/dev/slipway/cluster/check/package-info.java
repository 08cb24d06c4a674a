/** All that can be known about a spec without a network: pure rules, one class a topic. */
@NullMarked
package dev.slipway.cluster.check;

import org.jspecify.annotations.NullMarked;
