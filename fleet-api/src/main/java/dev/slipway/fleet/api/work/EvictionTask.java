package dev.slipway.fleet.api.work;

import dev.slipway.fleet.api.policy.Failover;
import dev.slipway.fleet.api.schema.Doc;
import dev.slipway.fleet.api.schema.Holds;
import dev.slipway.fleet.api.schema.Required;
import dev.slipway.fleet.api.schema.Syntax;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A cluster that the workload is leaving, and whose copy has not been removed yet. */
public record EvictionTask(
    @Doc("The cluster that the workload is leaving.") @Required String fromCluster,
    @Doc("How many replicas it had.") int replicas,
    @Doc("Why, in one word.") String reason,
    @Doc("Why, in a sentence.") String message,
    @Doc("Who asked for it.") String producer,
    @Doc("When the old copy is removed.") Failover.@Nullable PurgeMode purgeMode,
    @Doc("How long the old copy waits for the new to be healthy.")
        @Nullable Integer gracePeriodSeconds,
    @Doc("Keeps the old copy for as long as it is true.") @Nullable Boolean suppressDeletion,
    @Doc("When the move began.") @Holds(Syntax.TIME) String creationTimestamp,
    @Doc("Where the workload ran before.") List<String> clustersBeforeFailover,
    @Doc("Labels that hand state to the new copy.") Map<String, String> preservedLabelState) {}
