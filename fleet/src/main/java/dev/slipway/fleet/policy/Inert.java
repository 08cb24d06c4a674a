package dev.slipway.fleet.policy;

import dev.slipway.fleet.api.policy.Failover;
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
    if (spec.failover() != null && preservesState(spec.failover())) {
      notes.add(
          "statePreservation in spec.failover has no effect: a new copy gets no labels from the old one's status.");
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
    if (spec.placement() != null && spec.placement().workloadAffinity() != null) {
      notes.add(
          "spec.placement.workloadAffinity has no effect: each workload is placed by itself.");
    }
    return notes;
  }

  private static boolean preservesState(Failover failover) {
    return (failover.application() != null && failover.application().statePreservation() != null)
        || (failover.cluster() != null && failover.cluster().statePreservation() != null);
  }
}
