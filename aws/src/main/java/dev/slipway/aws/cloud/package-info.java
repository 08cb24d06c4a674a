/**
 * A cluster's resources on AWS: plans to make, change and delete them, and a view of its instances.
 */
@NullMarked
package dev.slipway.aws.cloud;

import org.jspecify.annotations.NullMarked;
