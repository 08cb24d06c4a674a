/** The members as the hub's controllers see them. */
@NullMarked
package dev.slipway.fleet.member;

import org.jspecify.annotations.NullMarked;
