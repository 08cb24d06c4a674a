/** The resources that a cluster's file asks for. Pure. */
@NullMarked
package dev.slipway.aws.cloud.design;

import org.jspecify.annotations.NullMarked;
