/** The hub's one Java process, of which several may run while one leads. */
@NullMarked
package dev.slipway.fleet.process;

import org.jspecify.annotations.NullMarked;
