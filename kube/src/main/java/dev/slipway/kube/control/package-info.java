/** The controller loop: caches kept current by watches, and queues of keys. */
@NullMarked
package dev.slipway.kube.control;

import org.jspecify.annotations.NullMarked;
