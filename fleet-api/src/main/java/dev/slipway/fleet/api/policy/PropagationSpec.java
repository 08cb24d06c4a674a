package dev.slipway.fleet.api.policy;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Which templates a policy claims, and where and how they go. */
public record PropagationSpec(
    List<ResourceSelector> resourceSelectors,
    @Nullable Placement placement,
    int priority,
    @Nullable Preemption preemption,
    @Nullable Activation activationPreference,
    boolean propagateDeps,
    boolean association,
    List<String> dependentOverrides,
    @Nullable ConflictResolution conflictResolution,
    boolean preserveResourcesOnDeletion,
    @Nullable Suspension suspension,
    @Nullable Failover failover,
    String schedulerName,
    @Nullable SchedulePriority schedulePriority) {

  public enum Preemption {
    @JsonProperty("Always")
    ALWAYS,
    @JsonProperty("Never")
    NEVER
  }

  public enum Activation {
    @JsonProperty("Lazy")
    LAZY
  }

  /** Holds back every change to members: to all, or to those named. */
  public record Suspension(boolean dispatching, @Nullable ClusterNames dispatchingOnClusters) {}

  public record ClusterNames(List<String> clusterNames) {}

  public record SchedulePriority(String priorityClassSource, String priorityClassName) {}
}
