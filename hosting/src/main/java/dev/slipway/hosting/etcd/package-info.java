/** A hub's etcd, key by key. */
@NullMarked
package dev.slipway.hosting.etcd;

import org.jspecify.annotations.NullMarked;
