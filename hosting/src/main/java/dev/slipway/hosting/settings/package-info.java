/** What a hub on Kubernetes is made of, and the record of that on its host. */
@NullMarked
package dev.slipway.hosting.settings;

import org.jspecify.annotations.NullMarked;
