/** The charts and manifests that a KubeKey file asks for, as a stack. */
@NullMarked
package dev.slipway.hosts.addons;

import org.jspecify.annotations.NullMarked;
