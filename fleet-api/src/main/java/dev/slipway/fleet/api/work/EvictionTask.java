package dev.slipway.fleet.api.work;

import dev.slipway.fleet.api.policy.Failover;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A cluster that the workload is leaving, and whose copy has not been removed yet. */
public record EvictionTask(
    String fromCluster,
    int replicas,
    String reason,
    String message,
    String producer,
    Failover.@Nullable PurgeMode purgeMode,
    @Nullable Integer gracePeriodSeconds,
    @Nullable Boolean suppressDeletion,
    String creationTimestamp,
    List<String> clustersBeforeFailover,
    Map<String, String> preservedLabelState) {}
