/** The AWS SDK's clients, with one backoff, and its errors as findings. */
@NullMarked
package dev.slipway.aws.client;

import org.jspecify.annotations.NullMarked;
