package dev.slipway.fleet.api.policy;

import dev.slipway.fleet.api.common.LabelSelector;
import dev.slipway.fleet.api.schema.Doc;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Chooses clusters. An empty one chooses all. */
public record ClusterAffinity(
    @Doc("Only these clusters.") List<String> clusterNames,
    @Doc("Never these clusters.") List<String> exclude,
    @Doc("Only clusters with these labels.") @Nullable LabelSelector labelSelector,
    @Doc("Only clusters of these providers, regions or zones.")
        ClusterChoice.@Nullable FieldSelector fieldSelector)
    implements ClusterChoice {}
