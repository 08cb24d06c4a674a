package dev.slipway.doctor.view;

import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.kube.object.Condition;
import dev.slipway.kube.object.KubeObject;
import java.util.Optional;

/** How a Job stands. */
public final class Jobs {
  private Jobs() {}

  /** Whether it has given up, or is about to. */
  public static boolean hasFailed(KubeObject job) {
    return failure(job).isPresent();
  }

  public static Optional<Condition> failure(KubeObject job) {
    return holding(job, "Failed").or(() -> holding(job, "FailureTarget"));
  }

  /**
   * Whether its failures are history: it has succeeded, or a later run of its CronJob has ended.
   */
  public static boolean isSettled(Cluster cluster, KubeObject job) {
    return hasSucceeded(job)
        || cluster.owner(job).filter(owner -> owner.is(Kinds.CRON_JOB)).stream()
            .flatMap(cronJob -> cluster.children(cronJob).stream())
            .anyMatch(
                run ->
                    Times.created(run).isAfter(Times.created(job))
                        && (hasSucceeded(run) || hasFailed(run)));
  }

  public static boolean hasSucceeded(KubeObject job) {
    return holding(job, "Complete").or(() -> holding(job, "SuccessCriteriaMet")).isPresent();
  }

  private static Optional<Condition> holding(KubeObject job, String type) {
    return Condition.find(job, type).filter(Condition::holds);
  }
}
