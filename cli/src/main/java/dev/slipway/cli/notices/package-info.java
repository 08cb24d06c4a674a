/** The third-party notices of the package, made from the libraries that it holds. */
@NullMarked
package dev.slipway.cli.notices;

import org.jspecify.annotations.NullMarked;
