/** How each kind of resource is found, made, changed and deleted. */
@NullMarked
package dev.slipway.aws.cloud.kinds;

import org.jspecify.annotations.NullMarked;
