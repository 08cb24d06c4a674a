/** Reads KubeKey's files into cluster specs, and says what is wrong with them. */
@NullMarked
package dev.slipway.hosts.kubekey;

import org.jspecify.annotations.NullMarked;
