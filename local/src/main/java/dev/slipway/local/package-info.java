/** A Kubernetes control plane as processes on this machine: its files, commands and probes. */
@NullMarked
package dev.slipway.local;

import org.jspecify.annotations.NullMarked;
