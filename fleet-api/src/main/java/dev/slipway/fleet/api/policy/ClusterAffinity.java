package dev.slipway.fleet.api.policy;

import dev.slipway.fleet.api.common.LabelSelector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Chooses clusters. An empty one chooses all. */
public record ClusterAffinity(
    List<String> clusterNames,
    List<String> exclude,
    @Nullable LabelSelector labelSelector,
    ClusterChoice.@Nullable FieldSelector fieldSelector)
    implements ClusterChoice {}
