/** Clusters on AWS, from kOps's files. */
@NullMarked
package dev.slipway.aws;

import org.jspecify.annotations.NullMarked;
