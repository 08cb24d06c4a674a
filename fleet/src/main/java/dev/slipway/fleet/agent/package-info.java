/** The agent of a pull member, which runs beside its cluster and only dials out. */
@NullMarked
package dev.slipway.fleet.agent;

import org.jspecify.annotations.NullMarked;
