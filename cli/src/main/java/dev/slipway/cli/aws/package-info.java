/** The commands' side of clusters on AWS. */
@NullMarked
package dev.slipway.cli.aws;

import org.jspecify.annotations.NullMarked;
