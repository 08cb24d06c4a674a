package dev.slipway.fleet.policy;

import dev.slipway.fleet.api.policy.Placement;
import dev.slipway.fleet.api.policy.PropagationSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** The fields of a policy that are accepted but that this hub does not act on. */
public final class Inert {
  private static final Set<String> OWN_SCHEDULER = Set.of("", "default", "default-scheduler");

  private Inert() {}

  public static boolean isOwnScheduler(String schedulerName) {
    return OWN_SCHEDULER.contains(schedulerName);
  }

  /** A sentence for each such field that is set: what happens instead. */
  public static List<String> in(PropagationSpec spec) {
    List<String> notes = new ArrayList<>();
    if (spec.failover() != null && spec.failover().application() != null) {
      notes.add(
          "spec.failover.application has no effect: an unhealthy copy is reported, and stays where it is.");
    }
    if (spec.failover() != null && spec.failover().cluster() != null) {
      notes.add(
          "spec.failover.cluster has no effect: the workloads of a failed cluster are not moved.");
    }
    if (spec.schedulePriority() != null) {
      notes.add(
          "spec.schedulePriority has no effect: workloads are placed in the order in which they arrive.");
    }
    if (!isOwnScheduler(spec.schedulerName())) {
      notes.add(
          "spec.schedulerName is \"%s\": nothing is placed until that scheduler fills in the bindings."
              .formatted(spec.schedulerName()));
    }
    if (spec.placement() != null) {
      notes.addAll(in(spec.placement()));
    }
    return notes;
  }

  private static List<String> in(Placement placement) {
    List<String> notes = new ArrayList<>();
    if (placement.workloadAffinity() != null) {
      notes.add(
          "spec.placement.workloadAffinity has no effect: each workload is placed by itself.");
    }
    if (placement.clusterTolerations().stream()
        .anyMatch(toleration -> toleration.tolerationSeconds() != null)) {
      notes.add(
          "tolerationSeconds in spec.placement.clusterTolerations has no effect: a taint never evicts what runs already.");
    }
    return notes;
  }
}
