/** What an operator tells the hub about failures and about moving workloads. */
@NullMarked
package dev.slipway.fleet.api.failure;

import org.jspecify.annotations.NullMarked;
