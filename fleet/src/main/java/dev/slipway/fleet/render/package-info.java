/** From a workload to the manifest for one member. It is pure. */
@NullMarked
package dev.slipway.fleet.render;

import org.jspecify.annotations.NullMarked;
