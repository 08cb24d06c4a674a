/** Reads ks-installer's ClusterConfiguration, in any spelling, into one tree of settings. */
@NullMarked
package dev.slipway.components.installer;

import org.jspecify.annotations.NullMarked;
