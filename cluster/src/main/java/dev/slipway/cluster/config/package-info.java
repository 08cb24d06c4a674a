/** The configuration files of a node's Kubernetes programs. */
@NullMarked
package dev.slipway.cluster.config;

import org.jspecify.annotations.NullMarked;
