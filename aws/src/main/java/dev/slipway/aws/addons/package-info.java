/** What runs in a cluster on AWS beside Kubernetes, fitted to the nodes that its file makes. */
@NullMarked
package dev.slipway.aws.addons;

import org.jspecify.annotations.NullMarked;
