/** JMH benchmarks of the hub's pure decisions, which {@code bench/run scheduler} runs. */
@NullMarked
package dev.slipway.bench;

import org.jspecify.annotations.NullMarked;
