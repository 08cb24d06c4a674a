/** Reads hosts and their cluster into facts. It changes nothing there. */
@NullMarked
package dev.slipway.hosts.observe;

import org.jspecify.annotations.NullMarked;
