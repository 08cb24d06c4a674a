/** Running scripts as root on hosts, over SSH or on this machine. */
@NullMarked
package dev.slipway.ssh;

import org.jspecify.annotations.NullMarked;
