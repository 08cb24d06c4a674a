package dev.slipway.fleet.api.work;

import dev.slipway.fleet.api.policy.ConflictResolution;
import dev.slipway.fleet.api.policy.Failover;
import dev.slipway.fleet.api.policy.Placement;
import dev.slipway.fleet.api.policy.PropagationSpec;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One template, the settings of the policy that claimed it, and the clusters that it goes to. */
public record BindingSpec(
    Reference resource,
    int replicas,
    @Nullable ReplicaRequirements replicaRequirements,
    List<Target> clusters,
    List<EvictionTask> gracefulEvictionTasks,
    List<Parent> requiredBy,
    @Nullable Placement placement,
    boolean propagateDeps,
    @Nullable ConflictResolution conflictResolution,
    boolean preserveResourcesOnDeletion,
    @Nullable Suspension suspension,
    @Nullable Failover failover,
    String schedulerName,
    String rescheduleTriggeredAt) {

  public record Reference(
      String apiVersion,
      String kind,
      String namespace,
      String name,
      String uid,
      String resourceVersion) {}

  /** A binding whose workload needs this object, and where that workload runs. */
  public record Parent(String namespace, String name, List<Target> clusters) {}

  /** A policy's suspension, and the pause of scheduling that only a binding can have. */
  public record Suspension(
      boolean dispatching,
      PropagationSpec.@Nullable ClusterNames dispatchingOnClusters,
      boolean scheduling) {
    public boolean holds(String cluster) {
      return dispatching
          || (dispatchingOnClusters != null
              && dispatchingOnClusters.clusterNames().contains(cluster));
    }
  }
}
