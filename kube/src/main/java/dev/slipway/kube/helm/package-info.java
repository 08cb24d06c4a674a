/** Helm releases: their state from the API server, and changes to them by the Helm binary. */
@NullMarked
package dev.slipway.kube.helm;

import org.jspecify.annotations.NullMarked;
