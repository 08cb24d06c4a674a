/** What keeps things from being deleted, drained, scaled, renewed or reconciled. */
@NullMarked
package dev.slipway.doctor.rules.lifecycle;

import org.jspecify.annotations.NullMarked;
