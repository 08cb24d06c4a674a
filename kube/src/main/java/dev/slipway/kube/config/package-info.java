/** Kubeconfig files, read as kubectl reads them. */
@NullMarked
package dev.slipway.kube.config;

import org.jspecify.annotations.NullMarked;
