package dev.slipway.fleet.api.policy;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.slipway.fleet.api.schema.AtLeast;
import dev.slipway.fleet.api.schema.Check;
import dev.slipway.fleet.api.schema.Default;
import dev.slipway.fleet.api.schema.Doc;
import dev.slipway.fleet.api.schema.Holds;
import dev.slipway.fleet.api.schema.OneOf;
import dev.slipway.fleet.api.schema.Required;
import dev.slipway.fleet.api.schema.Syntax;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** When and how a workload leaves a cluster on which it fails. */
public record Failover(
    @Doc("Applies when the workload stays unhealthy on a cluster.")
        @Nullable OfApplication application,
    @Doc("Leaves a cluster that stays not Ready, and says how to leave one that is tainted.")
        @Nullable OfCluster cluster) {
  /** When the old copy is removed. */
  public enum PurgeMode {
    @JsonProperty("Directly")
    DIRECTLY,
    @JsonProperty("Gracefully")
    GRACEFULLY,
    @JsonProperty("Never")
    NEVER
  }

  @Check(
      rule = "!has(self.gracePeriodSeconds) || self.purgeMode == 'Gracefully'",
      message = "gracePeriodSeconds applies only to purgeMode Gracefully: remove one of them")
  public record OfApplication(
      @Doc("When the workload counts as failed.") @Required DecisionConditions decisionConditions,
      @Doc("When the old copy is removed.") @Default("Gracefully") @Nullable PurgeMode purgeMode,
      @Doc("How long the old copy waits for the new to be healthy. Without it, for ever.")
          @AtLeast(1)
          @Nullable Integer gracePeriodSeconds,
      @Doc("Values of the old copy's status to hand to the new.")
          @Nullable StatePreservation statePreservation) {}

  public record DecisionConditions(
      @Doc("How long it may be unhealthy.") @Default("300") @AtLeast(0)
          @Nullable Integer tolerationSeconds) {}

  public record OfCluster(
      @Doc("When the old copy is removed.")
          @Default("Gracefully")
          @OneOf({"Directly", "Gracefully"})
          @Nullable PurgeMode purgeMode,
      @Doc("Values of the old copy's status to hand to the new.")
          @Nullable StatePreservation statePreservation,
      @Doc("Brings the workload back to a cluster that has recovered.")
          @Nullable Failback failback) {
    public OfCluster(@Nullable PurgeMode purgeMode, @Nullable StatePreservation statePreservation) {
      this(purgeMode, statePreservation, null);
    }
  }

  public record Failback(
      @Doc("How long the cluster must have been Ready again.") @Default("60") @AtLeast(0)
          int afterSeconds) {}

  public record StatePreservation(
      @Doc("The values to hand over.") @Required List<PreservedValue> rules) {}

  public record PreservedValue(
      @Doc("The label of the new copy that gets the value.") @Required @Holds(Syntax.LABEL_KEY)
          String aliasLabelName,
      @Doc("A JSONPath template, rooted at the old copy's status.") @Required String jsonPath) {}
}
