package dev.slipway.fleet.failover;

import dev.slipway.fleet.binding.Cause;
import java.time.Instant;

/**
 * A workload is to leave a cluster.
 *
 * @param why a clause, such as "the cluster is not Ready"
 * @param due from when
 */
public record Notice(String cluster, Cause cause, String why, Instant due) {}
