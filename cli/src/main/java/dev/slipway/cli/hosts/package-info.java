/** The commands for clusters on SSH hosts. */
@NullMarked
package dev.slipway.cli.hosts;

import org.jspecify.annotations.NullMarked;
