/** Reads kOps's manifests into a spec, and says what becomes of every field. */
@NullMarked
package dev.slipway.aws.kops;

import org.jspecify.annotations.NullMarked;
