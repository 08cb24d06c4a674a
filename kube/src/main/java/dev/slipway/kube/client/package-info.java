/** Calls to an API server. They block, and are meant for virtual threads. */
@NullMarked
package dev.slipway.kube.client;

import org.jspecify.annotations.NullMarked;
