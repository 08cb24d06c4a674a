/** Policies and bindings each come as a namespaced and a cluster-wide kind. */
@NullMarked
package dev.slipway.fleet.scope;

import org.jspecify.annotations.NullMarked;
