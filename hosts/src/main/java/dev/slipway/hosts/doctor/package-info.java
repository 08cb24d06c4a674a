/** The doctor's evidence from hosts, and the pure rules that judge it. */
@NullMarked
package dev.slipway.hosts.doctor;

import org.jspecify.annotations.NullMarked;
