/** One cluster's life on AWS: plan, apply, roll, validate and delete. */
@NullMarked
package dev.slipway.aws.site;

import org.jspecify.annotations.NullMarked;
