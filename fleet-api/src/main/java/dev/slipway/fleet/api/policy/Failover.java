package dev.slipway.fleet.api.policy;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** When and how a workload leaves a cluster on which it fails. */
public record Failover(@Nullable OfApplication application, @Nullable OfCluster cluster) {
  /** When the old copy is removed. */
  public enum PurgeMode {
    @JsonProperty("Directly")
    DIRECTLY,
    @JsonProperty("Gracefully")
    GRACEFULLY,
    @JsonProperty("Never")
    NEVER
  }

  public record OfApplication(
      DecisionConditions decisionConditions,
      @Nullable PurgeMode purgeMode,
      @Nullable Integer gracePeriodSeconds,
      @Nullable StatePreservation statePreservation) {}

  public record DecisionConditions(@Nullable Integer tolerationSeconds) {}

  public record OfCluster(
      @Nullable PurgeMode purgeMode, @Nullable StatePreservation statePreservation) {}

  public record StatePreservation(List<PreservedValue> rules) {}

  public record PreservedValue(String aliasLabelName, String jsonPath) {}
}
