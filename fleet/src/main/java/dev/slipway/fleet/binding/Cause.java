package dev.slipway.fleet.binding;

import dev.slipway.fleet.api.policy.Failover;
import dev.slipway.fleet.api.work.BindingSpec;
import dev.slipway.fleet.api.work.EvictionTask;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Why the hub takes a workload off a cluster that its policy still selects. */
public enum Cause {
  CLUSTER_FAILURE("ClusterFailure"),
  TAINT("TaintUntolerated"),
  APPLICATION_FAILURE("ApplicationFailure");

  /** The producer of the tasks of a move that no edit asked for. */
  public static final String PRODUCER = "failover";

  private final String reason;

  Cause(String reason) {
    this.reason = reason;
  }

  /** As an eviction task spells it. */
  public String reason() {
    return reason;
  }

  /** Empty for a move that an edit asked for. */
  public static Optional<Cause> of(EvictionTask task) {
    return Stream.of(values()).filter(cause -> cause.reason.equals(task.reason())).findFirst();
  }

  /** Also true of a failback and a rebalance, which have no cause. */
  public static boolean isUnasked(EvictionTask task) {
    return task.producer().equals(PRODUCER);
  }

  public Failover.PurgeMode purgeMode(@Nullable Failover failover) {
    return Optional.ofNullable(failover)
        .flatMap(
            asked ->
                this == APPLICATION_FAILURE
                    ? Optional.ofNullable(asked.application())
                        .map(Failover.OfApplication::purgeMode)
                    : Optional.ofNullable(asked.cluster()).map(Failover.OfCluster::purgeMode))
        .orElse(Failover.PurgeMode.GRACEFULLY);
  }

  /** Whether the policy wants the task's copy gone before another starts. */
  public static boolean deletesFirst(EvictionTask task, BindingSpec binding) {
    return task.purgeMode() != Failover.PurgeMode.NEVER
        && of(task)
            .filter(cause -> cause.purgeMode(binding.failover()) == Failover.PurgeMode.DIRECTLY)
            .isPresent();
  }
}
