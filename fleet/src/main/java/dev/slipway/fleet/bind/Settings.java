package dev.slipway.fleet.bind;

import dev.slipway.fleet.api.common.Toleration;
import dev.slipway.fleet.api.policy.ConflictResolution;
import dev.slipway.fleet.api.policy.Failover;
import dev.slipway.fleet.api.policy.Placement;
import dev.slipway.fleet.api.policy.PropagationSpec;
import dev.slipway.fleet.api.work.Binding;
import dev.slipway.fleet.api.work.BindingSpec;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The part of a binding that comes from a policy.
 *
 * @param placement null for an object that only follows the workloads that need it
 */
record Settings(
    @Nullable Placement placement,
    boolean propagateDeps,
    ConflictResolution conflictResolution,
    boolean preserve,
    PropagationSpec.@Nullable Suspension suspension,
    @Nullable Failover failover,
    String schedulerName) {

  /** Every cluster whatever its taints, since a namespace must be there before anything else. */
  private static final Placement ALL_CLUSTERS =
      new Placement(
          null,
          List.of(),
          List.of(new Toleration("", "Exists", "", "", null)),
          List.of(),
          null,
          null);

  static final Settings NONE =
      new Settings(null, false, ConflictResolution.ABORT, false, null, null, "");

  static Settings of(PropagationSpec policy) {
    return new Settings(
        Objects.requireNonNullElse(policy.placement(), Placement.EVERYWHERE),
        policy.propagateDeps() || policy.association(),
        Objects.requireNonNullElse(policy.conflictResolution(), ConflictResolution.ABORT),
        policy.preserveResourcesOnDeletion(),
        policy.suspension(),
        policy.failover(),
        policy.schedulerName());
  }

  /** The settings that a binding was last given. */
  static Settings of(BindingSpec binding) {
    BindingSpec.Suspension suspension = binding.suspension();
    return new Settings(
        binding.placement(),
        binding.propagateDeps(),
        Objects.requireNonNullElse(binding.conflictResolution(), ConflictResolution.ABORT),
        binding.preserveResourcesOnDeletion(),
        suspension == null
            ? null
            : new PropagationSpec.Suspension(
                suspension.dispatching(), suspension.dispatchingOnClusters()),
        binding.failover(),
        binding.schedulerName());
  }

  /** For a dependency with no policy. Where its parents disagree, Overwrite and preserving win. */
  static Settings following(List<Binding> parents) {
    boolean overwrite =
        parents.stream()
            .anyMatch(parent -> parent.spec().conflictResolution() == ConflictResolution.OVERWRITE);
    boolean preserve =
        parents.stream().anyMatch(parent -> parent.spec().preserveResourcesOnDeletion());
    return new Settings(
        null,
        false,
        overwrite ? ConflictResolution.OVERWRITE : ConflictResolution.ABORT,
        preserve,
        null,
        null,
        "");
  }

  static boolean disagree(List<Binding> parents) {
    return parents.stream().map(parent -> following(List.of(parent))).distinct().count() > 1;
  }

  Settings onAllClusters() {
    return new Settings(
        ALL_CLUSTERS, propagateDeps, conflictResolution, preserve, suspension, failover, "");
  }

  /** The binding's form of the suspension, with the pause of scheduling that it may have. */
  BindingSpec.@Nullable Suspension suspensionWith(boolean schedulingPaused) {
    boolean dispatching = suspension != null && suspension.dispatching();
    PropagationSpec.ClusterNames on =
        suspension == null ? null : suspension.dispatchingOnClusters();
    return dispatching || on != null || schedulingPaused
        ? new BindingSpec.Suspension(dispatching, on, schedulingPaused)
        : null;
  }
}
