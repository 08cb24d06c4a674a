/** Users' manifests in the state store, where the kops commands keep and change them. */
@NullMarked
package dev.slipway.aws.kept;

import org.jspecify.annotations.NullMarked;
