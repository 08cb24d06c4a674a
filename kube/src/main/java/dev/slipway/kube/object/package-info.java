/** Kubernetes objects as JSON trees, and the small types that all kinds share. */
@NullMarked
package dev.slipway.kube.object;

import org.jspecify.annotations.NullMarked;
