/** kOps's spelling of the commands for clusters on AWS. */
@NullMarked
package dev.slipway.cli.kops;

import org.jspecify.annotations.NullMarked;
