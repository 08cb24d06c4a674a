package dev.slipway.fleet.api.policy;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.slipway.fleet.api.schema.Check;
import dev.slipway.fleet.api.schema.Default;
import dev.slipway.fleet.api.schema.Doc;
import dev.slipway.fleet.api.schema.MaxSize;
import dev.slipway.fleet.api.schema.OneOf;
import dev.slipway.fleet.api.schema.Required;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Which templates a policy claims, and where and how they go. */
@Check(
    rule = "!self.?failover.application.hasValue() || self.?propagateDeps.orValue(false)",
    message =
        "failover.application would move a workload without what it needs: set"
            + " propagateDeps to true")
public record PropagationSpec(
    @Doc("The templates to claim: those that match any selector.")
        @Required
        @MaxSize(1024)
        @Check(
            rule = "size(self) > 0",
            message = "the policy selects nothing: list at least one apiVersion and kind")
        List<ResourceSelector> resourceSelectors,
    @Doc("Where the templates go. Without it, to every cluster.") @Nullable Placement placement,
    @Doc("Among policies that match a template, the highest claims it.") @Default("0") int priority,
    @Doc("Whether to take templates from policies of lower priority.") @Default("Never")
        @Nullable Preemption preemption,
    @Doc("Lazy holds back changes of this policy until a template is next edited.")
        @Nullable Activation activationPreference,
    @Doc("Also sends the ConfigMaps, Secrets and others that a workload refers to.")
        boolean propagateDeps,
    @Doc("Deprecated: use propagateDeps.") boolean association,
    @Doc("Override policies that must exist before anything is sent.")
        List<String> dependentOverrides,
    @Doc("What to do about an unmanaged object of the same name on a member.") @Default("Abort")
        @Nullable ConflictResolution conflictResolution,
    @Doc("Leaves the objects on members when their template is deleted.")
        boolean preserveResourcesOnDeletion,
    @Doc("Holds back changes to members.") @Nullable Suspension suspension,
    @Doc("When and how a workload leaves a cluster on which it fails.") @Nullable Failover failover,
    @Doc("The scheduler that places the templates.") @Default("default-scheduler")
        String schedulerName,
    @Doc("Orders workloads that wait to be scheduled.") @Nullable SchedulePriority schedulePriority,
    @Doc("Takes changes through the clusters in stages. Without it, all get them at once.")
        @Nullable Rollout rollout) {
  /** Without a rollout. */
  public PropagationSpec(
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
    this(
        resourceSelectors,
        placement,
        priority,
        preemption,
        activationPreference,
        propagateDeps,
        association,
        dependentOverrides,
        conflictResolution,
        preserveResourcesOnDeletion,
        suspension,
        failover,
        schedulerName,
        schedulePriority,
        null);
  }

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
  @Check(
      rule =
          """
          !self.?dispatching.orValue(false)
          || size(self.?dispatchingOnClusters.clusterNames.orValue([])) == 0
          """,
      message = "dispatching suspends all clusters, dispatchingOnClusters some: keep one")
  public record Suspension(
      @Doc("Holds back changes to every cluster.") boolean dispatching,
      @Doc("Holds back changes to some clusters.") @Nullable ClusterNames dispatchingOnClusters) {}

  public record ClusterNames(@Doc("The names of the clusters.") List<String> clusterNames) {}

  public record SchedulePriority(
      @Doc("The kind of the class.") @Required @OneOf({"KubePriorityClass"})
          String priorityClassSource,
      @Doc("The name of a PriorityClass on the hub.") @Required String priorityClassName) {}
}
