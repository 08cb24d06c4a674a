package dev.slipway.fleet.api.policy;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How replicas are shared among the chosen clusters. An empty one divides them equally. */
public record ReplicaScheduling(
    @Nullable Type replicaSchedulingType,
    @Nullable Division replicaDivisionPreference,
    @Nullable Weights weightPreference) {
  public enum Type {
    @JsonProperty("Duplicated")
    DUPLICATED,
    @JsonProperty("Divided")
    DIVIDED
  }

  public enum Division {
    @JsonProperty("Aggregated")
    AGGREGATED,
    @JsonProperty("Weighted")
    WEIGHTED
  }

  public enum DynamicWeight {
    @JsonProperty("AvailableReplicas")
    AVAILABLE_REPLICAS
  }

  /** A dynamic weight, where given, overrides the static list. */
  public record Weights(
      List<StaticWeight> staticWeightList, @Nullable DynamicWeight dynamicWeight) {}

  public record StaticWeight(ClusterAffinity targetCluster, long weight) {}
}
