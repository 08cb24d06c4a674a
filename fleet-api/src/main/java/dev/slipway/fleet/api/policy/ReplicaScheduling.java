package dev.slipway.fleet.api.policy;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.slipway.fleet.api.schema.AtLeast;
import dev.slipway.fleet.api.schema.Default;
import dev.slipway.fleet.api.schema.Doc;
import dev.slipway.fleet.api.schema.MaxSize;
import dev.slipway.fleet.api.schema.Required;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How replicas are shared among the chosen clusters. An empty one divides them equally. */
public record ReplicaScheduling(
    @Doc("Duplicated gives each cluster all replicas; Divided shares them.") @Default("Divided")
        @Nullable Type replicaSchedulingType,
    @Doc("Aggregated uses as few clusters as have room; Weighted follows weights.")
        @Nullable Division replicaDivisionPreference,
    @Doc("The weights. Without any, all clusters weigh the same.")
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
      @Doc("Fixed weights. A cluster gets the largest that matches it.") @MaxSize(1024)
          List<StaticWeight> staticWeightList,
      @Doc("Weighs clusters by their free room, and overrides staticWeightList.")
          @Nullable DynamicWeight dynamicWeight) {}

  public record StaticWeight(
      @Doc("The clusters that get this weight.") @Required ClusterAffinity targetCluster,
      @Doc("The weight of each of them.") @Required @AtLeast(1) long weight) {}
}
